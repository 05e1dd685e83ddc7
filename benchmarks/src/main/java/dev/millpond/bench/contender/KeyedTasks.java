package dev.millpond.bench.contender;

import dev.millpond.Pool;
import dev.millpond.keyed.KeyedQueue;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;

/** A running queue of one task per key, each with a time-out. A task is its own value, and is run to process it. */
public interface KeyedTasks {
    /** Returns false for a duplicate. */
    boolean add(Long key, Runnable task, boolean held);

    boolean markReady(Long key);

    /** As {@link Timers#settle}. */
    default void settle() throws InterruptedException {}

    static KeyedTasks start(Contender contender, long timeoutMillis, Runnable timedOut) {
        if (contender != Contender.MILLPOND) {
            Executor pool = (contender == Contender.NETTY_TPE ? Contender.TPE : Contender.FJP_FIFO).startTasks();
            return new OnMap(pool, contender.startTimers(), timeoutMillis, timedOut);
        }
        KeyedQueue<Long, Runnable, Long> queue = KeyedQueue.in(Pool.create())
                .timeout(Duration.ofMillis(timeoutMillis))
                .build(new KeyedQueue.Handler<>() {
                    @Override
                    public Long process(Long key, Runnable task) {
                        task.run();
                        return key;
                    }

                    @Override
                    public void timedOut(Long key, Runnable task) {
                        timedOut.run();
                    }
                });
        return new KeyedTasks() {
            @Override
            public boolean add(Long key, Runnable task, boolean held) {
                return (held ? queue.addHeld(key, task) : queue.add(key, task)).isAccepted();
            }

            @Override
            public boolean markReady(Long key) {
                return queue.markReady(key);
            }
        };
    }

    /** The least that ends each task once. It has no capacity, priorities or results, and lets two runs of a key overlap. */
    final class OnMap implements KeyedTasks {
        private static final int HELD = 0;
        private static final int READY = 1;
        private static final int ENDED = 2;

        private final Map<Long, Entry> entries = new ConcurrentHashMap<>();
        private final Executor pool;
        private final Timers timers;
        private final long timeoutMillis;
        private final Runnable timedOut;

        private OnMap(Executor pool, Timers timers, long timeoutMillis, Runnable timedOut) {
            this.pool = pool;
            this.timers = timers;
            this.timeoutMillis = timeoutMillis;
            this.timedOut = timedOut;
        }

        @Override
        public boolean add(Long key, Runnable task, boolean held) {
            Entry entry = new Entry(key, task);
            if (entries.putIfAbsent(key, entry) != null) {
                return false;
            }
            entry.timeout = timers.arm(entry, timeoutMillis);
            return held || entry.markReady();
        }

        @Override
        public boolean markReady(Long key) {
            Entry entry = entries.get(key);
            return entry != null && entry.markReady();
        }

        @Override
        public void settle() throws InterruptedException {
            timers.settle();
        }

        @SuppressWarnings({"serial", "NullAway.Init"}) // The time-out is set before the task is ready.
        private final class Entry extends AtomicInteger implements Callback {
            private final Long key;
            private final Runnable task;
            private Object timeout;

            Entry(Long key, Runnable task) {
                this.key = key;
                this.task = task;
            }

            boolean markReady() {
                boolean wasHeld = compareAndSet(HELD, READY);
                if (wasHeld) {
                    pool.execute(this::process);
                }
                return wasHeld;
            }

            private void process() {
                if (end()) {
                    timers.cancel(timeout);
                    task.run();
                }
            }

            @Override
            public void run() {
                if (end()) {
                    pool.execute(timedOut);
                }
            }

            private boolean end() {
                return getAndSet(ENDED) != ENDED && entries.remove(key, this);
            }
        }
    }
}
