package dev.millpond.internal.worker;

import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAdder;

/** Counts what the groups accept against the pool's {@link PendingLimit}, on one cache line per lane. */
public final class Intake {
    private static final int LONGS_PER_LINE = 16;

    private final PendingLimit limit;
    private final int lanes;
    private final int batch;
    private final AtomicLongArray accepted;
    private final LongAdder bulk = new LongAdder();
    private volatile boolean full;

    Intake(PendingLimit limit, int lanes, int chunkSize) {
        this.limit = limit;
        this.lanes = lanes;
        this.batch = Integer.highestOneBit(chunkSize);
        this.accepted = new AtomicLongArray((lanes + 1) * LONGS_PER_LINE);
    }

    public boolean hasRoom() {
        if (full && limit.reserve(batch)) {
            full = false;
        }
        return !full;
    }

    public void accept(long callbacks) {
        int cell = ((Backlog.threadHash() & (lanes - 1)) + 1) * LONGS_PER_LINE;
        if ((accepted.addAndGet(cell - LONGS_PER_LINE / 2, callbacks) & (batch - 1)) < callbacks) {
            reserve(batch);
        }
    }

    /** Counts a large task as that many more small ones, or with a negative number, ends that. */
    public void weigh(int tasks) {
        bulk.add(tasks);
        if (tasks > 0) {
            reserve(tasks);
        }
    }

    /** Leaves accepted callbacks out of the count, or with a negative number, ends that. */
    public void exempt(long callbacks) {
        bulk.add(-callbacks);
    }

    private void reserve(int tasks) {
        if (!limit.reserve(tasks)) {
            full = true;
        }
    }

    long accepted() {
        long sum = 0;
        for (int cell = LONGS_PER_LINE / 2; cell < accepted.length(); cell += LONGS_PER_LINE) {
            sum += accepted.get(cell);
        }
        return sum;
    }

    long bulk() {
        return bulk.sum();
    }
}
