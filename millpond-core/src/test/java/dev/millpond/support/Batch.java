package dev.millpond.support;

import static dev.millpond.support.Eventually.awaitZero;
import static dev.millpond.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/** Many tasks that do the same thing, and a count of how many ran at once. The counting never blocks a worker. */
public final class Batch {
    private static final int MORE_THAN_ANY_TEST_NEEDS = 50_000;

    private final Step step;
    private final CountDownLatch unfinished;
    private final AtomicInteger running = new AtomicInteger();
    private final AtomicInteger peak = new AtomicInteger();
    private final AtomicReference<Throwable> failure = new AtomicReference<>();
    private volatile boolean stopped;

    private Batch(int size, Step step) {
        this.step = step;
        this.unfinished = new CountDownLatch(size);
    }

    public static Batch submit(Executor executor, int size, Step step) {
        var batch = new Batch(size, step);
        for (int i = 0; i < size; i++) {
            executor.execute(batch::runOne);
        }
        return batch;
    }

    /** A batch that keeps work waiting until it is stopped. */
    public static Batch backlog(Executor executor, Step step) {
        return submit(executor, MORE_THAN_ANY_TEST_NEEDS, step);
    }

    /** The most tasks that have run at once. */
    public int peak() {
        return peak.get();
    }

    public void awaitPeak(int atLeast) {
        eventually(() -> assertThat(peak())
                .as("most tasks at once (first failure: %s)", failure.get())
                .isGreaterThanOrEqualTo(atLeast));
    }

    /** Waits for that many more tasks to finish, and gives the most that ran at once meanwhile. */
    public int peakOverNext(int tasks) {
        peak.set(0);
        long goal = unfinished.getCount() - tasks;
        eventually(() -> assertThat(unfinished.getCount()).as("tasks left").isLessThanOrEqualTo(goal));
        return peak();
    }

    /** Waits for every task, and checks that none failed. */
    public Batch await() throws InterruptedException {
        awaitZero(unfinished);
        if (failure.get() != null) {
            throw new AssertionError("A task of the batch failed", failure.get());
        }
        return this;
    }

    /** Has the tasks that have not started do nothing, and waits for the others. */
    public void stop() throws InterruptedException {
        stopped = true;
        await();
    }

    private void runOne() {
        if (!stopped) {
            runCounted();
        }
        unfinished.countDown();
    }

    private void runCounted() {
        int now = running.incrementAndGet();
        peak.accumulateAndGet(now, Math::max);
        try {
            step.run();
        } catch (Throwable thrown) {
            failure.compareAndSet(null, thrown);
        } finally {
            running.decrementAndGet();
        }
    }
}
