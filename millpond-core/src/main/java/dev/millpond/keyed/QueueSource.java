package dev.millpond.keyed;

import static dev.millpond.internal.timer.TimerNode.NEVER;
import static java.util.Objects.requireNonNull;

import dev.millpond.Priority;
import dev.millpond.internal.check.Arguments;
import dev.millpond.internal.queue.Ranking;
import dev.millpond.internal.timer.TimerNode;
import dev.millpond.keyed.Ticket.Admission;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** A keyed queue as its users call it. */
final class QueueSource<K, V, R extends @Nullable Object> extends ItemSource<R> implements KeyedQueue<K, V, R> {
    /** The hold of a task that waits to be marked ready. */
    private static final long UNTIL_MARKED = -1;

    private final Handler<K, V, R> handler;
    private final @Nullable BinaryOperator<V> merge;
    private final long timeoutNanos;

    QueueSource(KeyedQueueBuilder settings, @Nullable BinaryOperator<V> merge, Handler<K, V, R> handler) {
        super(settings, handler);
        this.handler = handler;
        this.merge = merge;
        this.timeoutNanos = settings.timeoutNanos;
    }

    @Override
    protected String kind() {
        return "keyed queue";
    }

    @Override
    public Ticket<R> add(K key, V value, Priority priority) {
        return offer(key, value, 0, priority);
    }

    @Override
    public Ticket<R> addHeld(K key, V value, Priority priority) {
        return offer(key, value, UNTIL_MARKED, priority);
    }

    @Override
    public Ticket<R> addHeld(K key, V value, Duration hold, Priority priority) {
        return offer(key, value, Arguments.nanos("hold", hold), priority);
    }

    private Ticket<R> offer(K key, V value, long holdNanos, Priority priority) {
        int hash = KeyTable.hash(key);
        Arguments.present("value", value);
        Object context = capture();
        long now = timeoutNanos != NEVER || holdNanos > 0 ? node.now() : 0;
        long expiresAt = TimerNode.after(now, timeoutNanos);
        Item<R> item = context == null && holdNanos <= 0
                ? new Item<>(owner, key, hash, value)
                : new Item.Full<>(owner, key, hash, value, context, expiresAt);
        item.rank = rankOf(priority);
        enterBesideHand();
        try {
            if (isClosed()) {
                return new RefusedTicket<>(Admission.CLOSED, this);
            }
            Item<R> found = find(key, hash);
            Item<R> duplicate = waitingOf(found);
            if (duplicate != null) {
                return merge == null
                        ? new RefusedTicket<>(Admission.DUPLICATE, this)
                        : join(duplicate, value, holdNanos, merge);
            }
            if (!hasRoom()) {
                return new RefusedTicket<>(Admission.FULL, this);
            }
            accept(item, found != null && found.phase == Item.RUNNING ? found : null, holdNanos, expiresAt, now);
            return item;
        } finally {
            leave();
        }
    }

    private static byte rankOf(Priority priority) {
        return switch (Arguments.present("priority", priority)) {
            case HIGH -> Ranking.HIGH;
            case NORMAL -> Ranking.NORMAL;
            case LOW -> Ranking.LOW;
        };
    }

    private Ticket<R> join(Item<R> item, V value, long holdNanos, BinaryOperator<V> function) {
        Ticket<R> ticket = new TaskTicket.Joined<>(item);
        item.value = requireNonNull(function.apply(valueOf(item), value), "The merge function returned null");
        if (item.phase == Item.HELD_FOR_A_TIME && holdNanos != UNTIL_MARKED) {
            shortenHold(item, holdNanos);
        }
        return ticket;
    }

    @Override
    public boolean markReady(K key) {
        int hash = KeyTable.hash(key);
        enterBesideHand();
        try {
            Item<R> item = waitingOf(find(key, hash));
            return item != null && endHold(item);
        } finally {
            leave();
        }
    }

    @Override
    public Optional<V> peek(K key) {
        int hash = KeyTable.hash(key);
        enterBesideHand();
        try {
            return Optional.ofNullable(waitingOf(find(key, hash))).map(this::valueOf);
        } finally {
            leave();
        }
    }

    @Override
    public Optional<V> remove(K key) {
        int hash = KeyTable.hash(key);
        Item<R> item;
        Optional<V> removed;
        enterBesideHand();
        try {
            item = waitingOf(find(key, hash));
            if (item == null) {
                return Optional.empty();
            }
            V value = valueOf(item);
            removed = item.discard() ? Optional.of(value) : Optional.empty();
            forget(item);
        } finally {
            leave();
        }
        item.announce();
        return removed;
    }

    @Override
    public Counts counts() {
        enter();
        try {
            return count();
        } finally {
            leave();
        }
    }

    @Override
    @SuppressWarnings("unchecked")
    public List<KeyedTask<K, V>> closeNow() {
        return (List<KeyedTask<K, V>>) (List<?>) closeAndDiscard();
    }

    @SuppressWarnings("unchecked")
    @Nullable
    Object handle(Item<?> item) throws Exception {
        K key = (K) item.key;
        V value = valueOf(item);
        if (item.phase == Item.TIMED_OUT) {
            return home.call(item, item.context(), () -> {
                handler.timedOut(key, value);
                return null;
            });
        }
        return home.call(item, item.context(), () -> handler.process(key, value));
    }

    @Override
    String lateness(String key) {
        return "the task for key " + key + " did not start within the timeout of " + Duration.ofNanos(timeoutNanos);
    }

    @SuppressWarnings("unchecked")
    private V valueOf(Item<?> item) {
        return (V) requireNonNull(item.value);
    }
}
