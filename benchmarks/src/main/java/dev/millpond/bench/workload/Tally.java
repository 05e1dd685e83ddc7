package dev.millpond.bench.workload;

import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;

/** Counts finished tasks in one cell per thread, so that counting needs no atomic update and shares no cache line. */
final class Tally {
    /** Longs of padding on each side of a count. */
    private static final int PADDING = 16;

    private static final long POLL_NANOS = 100_000;

    /** Cells are picked by thread id, which is cheaper than a thread-local. Its workloads never start this many. */
    private static final int THREADS = 128 + 8 * Runtime.getRuntime().availableProcessors();

    private final AtomicLongArray cells = new AtomicLongArray((THREADS + 1) * PADDING);

    private long awaited;

    void increment() {
        int cell = ((int) Thread.currentThread().getId() + 1) * PADDING;
        cells.setRelease(cell, cells.getPlain(cell) + 1);
    }

    /** Naps until that many more tasks have finished, and sees what they wrote. For one waiting thread only. */
    void awaitMore(int tasks) {
        awaited += tasks;
        long finished;
        while ((finished = sum()) < awaited) {
            LockSupport.parkNanos(POLL_NANOS);
        }
        if (finished > awaited) {
            throw new IllegalStateException(finished + " tasks ran, but only " + awaited + " were given");
        }
    }

    private long sum() {
        long sum = 0;
        for (int cell = PADDING; cell < cells.length(); cell += PADDING) {
            sum += cells.getAcquire(cell);
        }
        return sum;
    }
}
