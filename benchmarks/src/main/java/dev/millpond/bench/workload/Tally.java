package dev.millpond.bench.workload;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;

/** Counts finished tasks in one cell per thread, so that counting needs no atomic update and shares no cache line. */
final class Tally {
    /** Longs of padding on each side of a count. */
    private static final int PADDING = 16;

    private static final long POLL_NANOS = 100_000;

    private final List<AtomicLongArray> cells = new CopyOnWriteArrayList<>();

    @SuppressWarnings("ThreadLocalUsage") // Each tally counts apart from the others.
    private final ThreadLocal<AtomicLongArray> ownCell = ThreadLocal.withInitial(() -> {
        var cell = new AtomicLongArray(2 * PADDING + 1);
        cells.add(cell);
        return cell;
    });

    private long awaited;

    void increment() {
        AtomicLongArray cell = ownCell.get();
        cell.setRelease(PADDING, cell.getPlain(PADDING) + 1);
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
        for (AtomicLongArray cell : cells) {
            sum += cell.getAcquire(PADDING);
        }
        return sum;
    }
}
