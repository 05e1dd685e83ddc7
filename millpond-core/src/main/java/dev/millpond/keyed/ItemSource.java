package dev.millpond.keyed;

import static dev.millpond.internal.timer.TimerNode.NEVER;
import static java.util.Objects.requireNonNull;

import dev.millpond.internal.group.Node;
import dev.millpond.internal.group.Shift;
import dev.millpond.internal.task.Task;
import dev.millpond.internal.timer.TimerNode;
import dev.millpond.internal.worker.Discards;
import dev.millpond.internal.worker.Log;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A keyed queue's items, and every step from one {@link Item phase} to another. All its methods need the guard.
 *
 * <p><b>Invariant.</b> The table has one item per key: the one that is running, or else the one that waits. An item that waits for a running
 * one is its partner, and takes its place in the table when that ends.
 */
abstract class ItemSource<R extends @Nullable Object> extends KeyedSource<Item<R>> {
    /** A small queue is not full for having this many timed-out tasks that its handler has yet to receive. */
    private static final int UNHEARD_TIME_OUTS = 1024;

    private final int capacity;
    private final int limit;
    private final ReadyItems<R> ready = new ReadyItems<>();
    private final Roll<Item<R>> timedOut = new Roll<>(false);
    private int waiting;
    private int held;
    private int processing;
    private int reporting;

    /** Time-outs and tasks take turns, or in an overload every task would time out. */
    private boolean reportsNext = true;

    ItemSource(KeyedQueueBuilder settings, Object handler) {
        super(settings.home, handler);
        this.capacity = settings.capacity;
        this.limit = settings.limit;
    }

    final KeyedQueue.Counts count() {
        return new KeyedQueue.Counts(held, waiting - held, processing);
    }

    final boolean hasRoom() {
        return (!isFull() || (recall() && !isFull())) && poolHasRoom();
    }

    private boolean isFull() {
        return waiting >= capacity || timedOut.size() >= Math.max(capacity, UNHEARD_TIME_OUTS);
    }

    final void accept(Item<R> item, @Nullable Item<R> running, long holdNanos, long expiresAt, long now) {
        if (running == null) {
            table.add(item);
        } else {
            running.partner = item;
            item.partner = running;
        }
        item.phase = holdNanos > 0 ? Item.HELD_FOR_A_TIME : Item.HELD;
        waiting++;
        held++;
        try {
            times.add(item, holdNanos > 0 ? Math.min(TimerNode.after(now, holdNanos), expiresAt) : expiresAt, now);
            if (holdNanos == 0) {
                makeReady(item);
            }
            noteArrival();
        } catch (Throwable outOfMemory) {
            forget(item);
            throw outOfMemory;
        }
    }

    /** A new value must not wait out the back-off of the retry that it has joined. */
    final void shortenHold(Item<R> item, long holdNanos) {
        long now = node.now();
        long readyAt = TimerNode.after(now, holdNanos);
        if (holdNanos == 0) {
            endHold(item);
        } else if (readyAt < item.deadline()) {
            times.remove(item);
            times.add(item, readyAt, now);
        }
    }

    /** An item that is not held may have started or ended in a hand. */
    final @Nullable Item<R> find(Object key, int hash) {
        Item<R> found = lookUp(key, hash);
        return found != null && !found.isHeld() && recall() ? table.find(key, hash) : found;
    }

    /** A cancelled item is gone, though its canceller may not have come for it yet. */
    final @Nullable Item<R> waitingOf(@Nullable Item<R> inTable) {
        Item<R> item = inTable != null && inTable.phase == Item.RUNNING ? inTable.partner : inTable;
        if (item != null && item.isDone()) {
            forget(item);
            return null;
        }
        return item;
    }

    /** Makes an item ready if it is held, and returns whether it was. */
    final boolean endHold(Item<R> item) {
        if (!item.isHeld()) {
            return false;
        }
        if (item.phase == Item.HELD_FOR_A_TIME) {
            times.remove(item);
            times.add(item, item.expiresAt(), node.now());
        }
        makeReady(item);
        return true;
    }

    private void makeReady(Item<R> item) {
        if (!ready.hasOnly(item.rank) || !timedOut.isEmpty()) {
            recall();
        }
        ready.add(item);
        held--;
    }

    /** Frees the key, the place and the time-out of an item that waits. */
    final void forget(Item<R> item) {
        if (item.isHeld()) {
            held--;
        } else {
            ready.remove(item);
        }
        waiting--;
        times.remove(item);
        if (item.partner == null) {
            table.remove(item);
        } else {
            item.partner.partner = null;
        }
        clear(item);
    }

    private static void clear(Item<?> item) {
        item.phase = Item.GONE;
        item.value = null;
        item.partner = null;
        item.scene = null;
    }

    @Override
    void comeDue(Item<R> item, long now) {
        if (item.expiresAt() > now) {
            endHold(item);
            return;
        }
        Object value = requireNonNull(item.value);
        Object context = item.context();
        Item<R> report = context == null
                ? new Item<>(owner, item.key, item.hash, value)
                : new Item.Full<>(owner, item.key, item.hash, value, context, NEVER);
        report.phase = Item.TIMED_OUT;
        timedOut.add(report);
        boolean expired = false;
        try {
            // First, so that a drain by whoever hears of the time-out waits for the handler.
            noteArrival();
            expired = timeOut(item);
        } finally {
            if (!expired) {
                timedOut.remove(report);
            }
        }
        forget(item);
    }

    @Override
    protected boolean hasStartable() {
        return (!ready.isEmpty() && processing < limit) || mayReport();
    }

    @Override
    protected int readyCount() {
        return ready.size() + timedOut.size();
    }

    @Override
    protected int foresee(Object running, @Nullable Runnable[] tasks) {
        if (((Item<?>) running).phase == Item.TIMED_OUT) {
            return ready.isEmpty() ? timedOut.peek(tasks, report -> report) : 0;
        }
        return timedOut.isEmpty() ? ready.peek(tasks) : 0;
    }

    private boolean mayReport() {
        return !timedOut.isEmpty() && reporting < limit;
    }

    @Override
    protected @Nullable Runnable claim(Shift shift) {
        Item<R> item = processing < limit && !(reportsNext && mayReport()) ? ready.poll() : null;
        reportsNext = item != null;
        if (item != null) {
            times.remove(item);
            item.phase = Item.RUNNING;
            waiting--;
            processing++;
        } else if (mayReport()) {
            item = timedOut.take();
            reporting++;
        }
        shift.held = item;
        return item;
    }

    @Override
    @SuppressWarnings("unchecked")
    protected void release(Object ended) {
        Item<R> item = (Item<R>) ended;
        Item<R> next = item.partner;
        if (item.phase == Item.TIMED_OUT) {
            reporting--;
        } else if (next == null) {
            table.remove(item);
            processing--;
        } else {
            ready.unblock(next);
            table.replace(item, next);
            next.partner = null;
            processing--;
        }
        clear(item);
    }

    @Override
    @SuppressWarnings("unchecked")
    protected void forgetCancelled(Task task) {
        if (((Item<R>) task).isWaiting()) {
            forget((Item<R>) task);
        }
    }

    @Override
    protected void windUp(Discards discards) {
        int abandoned = 0;
        for (Item<R> item : heldItems()) {
            if (item.phase == Item.HELD_FOR_A_TIME) {
                endHold(item);
            } else {
                abandoned += discard(item, discards) ? 1 : 0;
            }
        }
        if (abandoned > 0) {
            String loss = ": its " + label() + " was closed with " + abandoned
                    + " held tasks, which are cancelled; closeNow() would return them";
            discards.later(() -> Log.write(Level.WARNING, node.label() + loss, null));
        }
    }

    @Override
    protected void discard(Discards discards) {
        List<Item<R>> items = waitingItems(item -> item.phase == Item.PASSED_OVER);
        items.sort((one, other) -> one.pass - other.pass);
        items.addAll(ready.inLine());
        items.sort(Comparator.comparingInt(item -> item.rank));
        if (isClosed()) {
            items.addAll(heldItems());
        }
        items.forEach(item -> discard(item, discards));
    }

    private boolean discard(Item<R> item, Discards discards) {
        boolean discarded = discards.add(node, item);
        forgetCancelled(item);
        return discarded;
    }

    /** Returns the held items, those whose time comes first before the rest. */
    private List<Item<R>> heldItems() {
        List<Item<R>> items = held == 0 ? new ArrayList<>() : waitingItems(Item::isHeld);
        items.sort(Comparator.comparingLong(Item::deadline));
        return items;
    }

    private List<Item<R>> waitingItems(Predicate<Item<R>> matches) {
        List<Item<R>> items = new ArrayList<>();
        for (Item<R> inTable : table.entries()) {
            Item<R> item = waitingOf(inTable);
            if (item != null && matches.test(item)) {
                items.add(item);
            }
        }
        return items;
    }

    @Override
    protected @Nullable Object sceneOf(Task task) {
        return ((Item<?>) task).scene;
    }

    @Override
    protected boolean holds(Task task) {
        return ((Item<?>) task).isWaiting() && !task.isDone();
    }

    @Override
    protected boolean waitsBehind(Task task, Object running) {
        return ((Item<?>) task).partner == running;
    }

    @Override
    protected boolean fillsOwnLimit(Object running) {
        return processing >= limit && ((Item<?>) running).phase == Item.RUNNING;
    }

    @Override
    int load() {
        return 2 * (waiting + timedOut.size());
    }

    @Override
    String bounds() {
        return (capacity == Node.UNLIMITED ? "" : "at its capacity of " + capacity + " or ") + super.bounds();
    }
}
