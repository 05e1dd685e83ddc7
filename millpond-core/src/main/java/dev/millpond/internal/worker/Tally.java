package dev.millpond.internal.worker;

import dev.millpond.internal.task.Outcome;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/** One worker's counts. Only that worker writes them, on cache lines of their own, so counting needs no atomic step. */
final class Tally {
    private static final int PADDING = 16;
    private static final int BUSY = PADDING;
    private static final int ENDED = BUSY + 1;

    /** Stands for the worker in a running task's state, where a reference would cost a write barrier. */
    final int number;

    volatile @Nullable Thread worker;

    private final AtomicLongArray cells = new AtomicLongArray(ENDED + Outcome.values().length + PADDING);

    Tally(int number) {
        this.number = number;
    }

    void setBusy(boolean busy) {
        cells.setRelease(BUSY, busy ? 1 : 0);
    }

    boolean isBusy() {
        return cells.getAcquire(BUSY) != 0;
    }

    void count(Outcome outcome) {
        int cell = cellOf(outcome);
        cells.setRelease(cell, cells.getPlain(cell) + 1);
    }

    long ended(Outcome outcome) {
        return cells.getAcquire(cellOf(outcome));
    }

    @SuppressWarnings("EnumOrdinal") // It never leaves this class.
    private static int cellOf(Outcome outcome) {
        return ENDED + outcome.ordinal();
    }
}
