package dev.millpond.bench.workload;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.LongAdder;

/** Like tasks that are handed over at once. Unlike {@link Tally}, it suits any number of threads. */
record Batch(int tasks, Body body) {
    interface Body {
        void run() throws InterruptedException;
    }

    /** Waits for every task to finish, and returns the nanoseconds that threads spent inside them, summed. */
    long runOn(Executor pool) throws InterruptedException {
        var unfinished = new CountDownLatch(tasks);
        var busyNanos = new LongAdder();
        Runnable task = () -> {
            long start = System.nanoTime();
            try {
                body.run();
            } catch (InterruptedException e) {
                throw new IllegalStateException("A task was interrupted, so its batch cannot finish", e);
            }
            busyNanos.add(System.nanoTime() - start);
            unfinished.countDown();
        };
        for (int i = 0; i < tasks; i++) {
            pool.execute(task);
        }
        unfinished.await();
        return busyNanos.sum();
    }
}
