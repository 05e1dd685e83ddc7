package dev.millpond.internal.worker;

import dev.millpond.internal.task.Outcome;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * One worker's counts. Only that worker writes them, on a cache line of their own, so counting needs no atomic step. What
 * every sample reads is in fields, which cost little to read even before the JIT has come to the sampler.
 */
@SuppressWarnings("unused")
final class Tally {
    private static final AtomicLongFieldUpdater<Tally> BUSY = AtomicLongFieldUpdater.newUpdater(Tally.class, "busy");
    private static final AtomicLongFieldUpdater<Tally> COMPLETED =
            AtomicLongFieldUpdater.newUpdater(Tally.class, "completed");
    private static final AtomicLongFieldUpdater<Tally> OTHER_RUNS =
            AtomicLongFieldUpdater.newUpdater(Tally.class, "otherRuns");

    /** Stands for the worker in a running task's state, where a reference would cost a write barrier. */
    final int number;

    volatile @Nullable Seat seat;
    volatile @Nullable KernelThread kernelThread;

    // The JVM keeps a class's longs together and in order.
    private long a0, a1, a2, a3, a4, a5, a6, a7;
    private volatile long busy;
    private volatile long completed;

    /** Runs that failed, were cancelled, or ended no task, as those of a periodic one do. */
    private volatile long otherRuns;

    private long b0, b1, b2, b3, b4, b5, b6, b7;

    private final AtomicLongArray otherEndings = new AtomicLongArray(Outcome.values().length);

    Tally(int number) {
        this.number = number;
    }

    void setBusy(boolean value) {
        BUSY.lazySet(this, value ? 1 : 0);
    }

    /** Orders the change before the reads that follow. */
    void setFreeAndFence() {
        busy = 0;
    }

    boolean isBusy() {
        return busy != 0;
    }

    void count(@Nullable Outcome outcome) {
        if (outcome == Outcome.COMPLETED) {
            COMPLETED.lazySet(this, completed + 1);
            return;
        }
        OTHER_RUNS.lazySet(this, otherRuns + 1);
        if (outcome != null) {
            otherEndings.incrementAndGet(cellOf(outcome));
        }
    }

    /** Returns how many callbacks have ended, however they did. */
    long callbacks() {
        return completed + otherRuns;
    }

    long ended(Outcome outcome) {
        return outcome == Outcome.COMPLETED ? completed : otherEndings.get(cellOf(outcome));
    }

    @SuppressWarnings("EnumOrdinal") // It never leaves this class.
    private static int cellOf(Outcome outcome) {
        return outcome.ordinal();
    }
}
