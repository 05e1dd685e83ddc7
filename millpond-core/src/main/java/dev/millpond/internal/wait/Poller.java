package dev.millpond.internal.wait;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.millpond.internal.worker.Engine;
import dev.millpond.internal.worker.Log;
import java.io.IOException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.IllegalBlockingModeException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * One pool's selector, and the thread that waits on it. Both exist from the first wait for a channel until the keep-alive after the last.
 *
 * <p><b>Invariant.</b> A channel has a valid key only while it has a waiter, so that it can be made blocking again, and so that closing
 * it frees its socket. A key's interest covers all its waiters. Whoever changes a key under the lock then wakes the selector.
 */
final class Poller {
    /** Closing a channel cancels its key without waking the selector, so closed ones are looked for this often. */
    private static final long SWEEP_MILLIS = 400;

    private static final class Entry {
        final SelectableChannel channel;
        final Map<Waiter, Integer> operations = new LinkedHashMap<>();
        int interest;

        @Nullable
        SelectionKey key;

        Entry(SelectableChannel channel) {
            this.channel = channel;
        }
    }

    private final Engine engine;
    private final ReentrantLock lock = new ReentrantLock();
    private final Map<SelectableChannel, Entry> entries = new HashMap<>();

    /** Those whose channel's last key the selector has yet to let go of. */
    private final Set<Entry> unregistered = new HashSet<>();

    private @Nullable Selector selector;

    private Poller(Engine engine) {
        this.engine = engine;
    }

    static Poller of(Engine engine) {
        return (Poller) engine.parts.computeIfAbsent(Poller.class, type -> new Poller(engine));
    }

    void add(Readiness target, Waiter waiter) throws IOException {
        lock.lock();
        try {
            Selector open = waiter.hasEnded() ? null : open();
            if (open != null) {
                Entry entry = entries.computeIfAbsent(target.channel(), Entry::new);
                entry.operations.put(waiter, target.operation());
                entry.interest |= target.operation();
                register(entry, open);
                open.wakeup();
            }
        } finally {
            lock.unlock();
        }
    }

    void remove(Readiness target, Waiter waiter) {
        lock.lock();
        try {
            Entry entry = entries.get(target.channel());
            if (entry == null || entry.operations.remove(waiter) == null) {
                return;
            }
            // Any other interest that is left over costs one idle wake-up, but one in connecting would spin.
            if (entry.operations.isEmpty()
                    || (target.operation() == SelectionKey.OP_CONNECT
                            && !entry.operations.containsValue(SelectionKey.OP_CONNECT))) {
                deliver(entry, 0, Readiness.READY);
                requireNonNull(selector).wakeup();
            }
        } finally {
            lock.unlock();
        }
    }

    /** Returns null if the pool has ended, and with it the wait. */
    private @Nullable Selector open() throws IOException {
        if (selector == null) {
            Selector opened = Selector.open();
            try {
                if (engine.crew.startListener(
                        body -> engine.settings.threads().listener(body, "selector"),
                        () -> listen(opened),
                        opened::wakeup)) {
                    selector = opened;
                }
            } finally {
                if (selector == null) {
                    opened.close();
                }
            }
        }
        return selector;
    }

    private void register(Entry entry, Selector open) {
        try {
            entry.key = entry.channel.register(open, entry.interest, entry);
        } catch (CancelledKeyException notYetLetGo) {
            unregistered.add(entry);
        } catch (ClosedChannelException closed) {
            deliver(entry, -1, Waiter.CLOSED);
        } catch (IllegalBlockingModeException madeBlocking) {
            // The callback's own operation will now wait, or say what is wrong.
            deliver(entry, -1, Readiness.READY);
        }
    }

    private void drop(Entry entry) {
        entries.remove(entry.channel);
        unregistered.remove(entry);
        if (entry.key != null) {
            entry.key.cancel();
        }
    }

    /** Ends the waits for the given operations. The key goes first, since a callback may start at once and rely on that. */
    private void deliver(Entry entry, int ready, Object token) {
        entry.interest = 0;
        entry.operations.values().forEach(operation -> entry.interest |= operation & ~ready);
        if (entry.interest == 0 && entry.key != null) {
            entry.key.cancel();
        }
        entry.operations.entrySet().removeIf(wait -> {
            boolean ends = (wait.getValue() & ready) != 0;
            if (ends) {
                wait.getKey().deliver(token);
            }
            return ends;
        });
        if (entry.interest == 0) {
            drop(entry);
        } else {
            register(entry, requireNonNull(selector));
        }
    }

    private void listen(Selector open) {
        try (open) {
            new Listening(open).run();
        } catch (IOException failure) {
            Log.trouble(engine, "could not close its selector", failure);
        }
    }

    /** What the thread does. */
    private final class Listening {
        private final Selector open;
        private long sweptAt = System.nanoTime();
        private long busyAt = sweptAt;
        private boolean inTrouble;

        Listening(Selector open) {
            this.open = open;
        }

        void run() {
            for (long millis = SWEEP_MILLIS; millis >= 0; ) {
                try {
                    Thread.interrupted();
                    int unused = millis == 0 ? open.selectNow() : open.select(millis);
                    millis = serve();
                    inTrouble = false;
                } catch (Throwable trouble) {
                    if (!inTrouble) {
                        Log.trouble(engine, "met an error in its selector, and will try again", trouble);
                    }
                    inTrouble = true;
                    LockSupport.parkNanos(this, MILLISECONDS.toNanos(SWEEP_MILLIS));
                }
            }
        }

        /** Returns how long to wait next, or -1 to end. */
        private long serve() {
            lock.lock();
            try {
                long now = System.nanoTime();
                busyAt = entries.isEmpty() ? busyAt : now;
                for (SelectionKey key : open.selectedKeys()) {
                    deliverReady(key);
                }
                open.selectedKeys().clear();
                for (Entry entry : List.copyOf(unregistered)) {
                    unregistered.remove(entry);
                    register(entry, open);
                }
                if (now - sweptAt >= MILLISECONDS.toNanos(SWEEP_MILLIS)) {
                    sweptAt = now;
                    List.copyOf(entries.values()).forEach(this::sweep);
                }
                if (!entries.isEmpty()) {
                    return unregistered.isEmpty() ? SWEEP_MILLIS : 0;
                }
                long stay = engine.settings.keepAliveNanos() - (now - busyAt);
                if (stay > 0 && !engine.lifecycle.isDrained()) {
                    return NANOSECONDS.toMillis(stay) + 1;
                }
                selector = null;
                return -1;
            } finally {
                lock.unlock();
            }
        }

        private void sweep(Entry entry) {
            if (!entry.channel.isOpen()) {
                deliver(entry, -1, Waiter.CLOSED);
            } else if ((entry.interest & SelectionKey.OP_CONNECT) != 0 && Readiness.isConnected(entry.channel)) {
                deliver(entry, SelectionKey.OP_CONNECT, Readiness.READY);
            }
        }

        private void deliverReady(SelectionKey key) {
            try {
                deliver((Entry) key.attachment(), key.readyOps(), Readiness.READY);
            } catch (CancelledKeyException gone) {
                // Its waits have ended, or its channel is closed, which the sweep will find.
            }
        }
    }
}
