package dev.millpond.internal.worker;

import dev.millpond.internal.task.Outcome;
import dev.millpond.internal.task.Task;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/** One worker's counts. Only that worker writes them, on cache lines of their own, so counting needs no atomic step. */
final class Tally {
    private static final int PADDING = 16;
    private static final int BUSY = PADDING;
    /** Runs that ended no task, such as those of a periodic one. */
    private static final int OTHER_RUNS = BUSY + 1;

    private static final int ENDED = OTHER_RUNS + 1;
    private static final int END = ENDED + Outcome.values().length;

    /** Stands for the worker in a running task's state, where a reference would cost a write barrier. */
    final int number;

    volatile @Nullable Thread worker;
    final Nesting nesting = new Nesting();

    private final AtomicLongArray cells = new AtomicLongArray(END + PADDING);

    Tally(int number) {
        this.number = number;
    }

    void setBusy(boolean busy) {
        cells.setRelease(BUSY, busy ? 1 : 0);
    }

    boolean isBusy() {
        return cells.getAcquire(BUSY) != 0;
    }

    /** Interrupts a task that the worker is running. */
    void interrupt(Task task) {
        nesting.interrupt(task, Objects.requireNonNull(worker));
    }

    void count(@Nullable Outcome outcome) {
        int cell = outcome == null ? OTHER_RUNS : cellOf(outcome);
        cells.setRelease(cell, cells.getPlain(cell) + 1);
    }

    /** Returns how many callbacks have ended, however they did. */
    long callbacks() {
        long sum = 0;
        for (int cell = OTHER_RUNS; cell < END; cell++) {
            sum += cells.getAcquire(cell);
        }
        return sum;
    }

    long ended(Outcome outcome) {
        return cells.getAcquire(cellOf(outcome));
    }

    @SuppressWarnings("EnumOrdinal") // It never leaves this class.
    private static int cellOf(Outcome outcome) {
        return ENDED + outcome.ordinal();
    }
}
