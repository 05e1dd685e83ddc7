package dev.millpond;

import static dev.millpond.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Batch;
import dev.millpond.support.Fixture;
import dev.millpond.support.Step;
import dev.millpond.support.Threads;
import java.util.concurrent.locks.Lock;

/** Makes pools that assume a given number of processors, so that a count means the same on every machine. */
abstract class SizingFixture extends Fixture {

    static PoolBuilder onProcessors(int processors) {
        return Pool.builder().tuning(tuning -> tuning.withProcessors(processors));
    }

    /** A pool at its maximum, whose next task takes the last free worker. */
    final Pool withOneFreeWorker() {
        Pool pool = pool(2, 2);
        occupy(pool, 1);
        return pool;
    }

    /** Runs the step as a task of the pool, and fails if it does. */
    static void onWorker(Pool pool, Step step) throws InterruptedException {
        Batch.submit(pool, 1, step).await();
    }

    static Step holding(Lock lock, Step step) {
        return () -> {
            lock.lock();
            try {
                step.run();
            } finally {
                lock.unlock();
            }
        };
    }

    /** Waits until no worker has a task or is looking for one. */
    static void awaitIdle(Pool pool) {
        eventually(() -> assertThat(pool.snapshot())
                .extracting(Snapshot::busyWorkers, Snapshot::pending)
                .containsExactly(0, 0L));
        Threads.workersOf(pool).forEach(Threads::awaitParked);
    }

    static void awaitWorkers(Pool pool, int count) {
        eventually(() -> {
            assertThat(pool.snapshot().workers()).as("workers counted").isEqualTo(count);
            assertThat(Threads.workersOf(pool)).as("workers alive").hasSize(count);
        });
    }
}
