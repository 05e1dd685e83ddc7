package dev.millpond.internal.group;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The tasks that a shift may go on to without the guard: those that it would claim next. They stay in their queue, which learns of the starts
 * only when the hand is closed. So a shift that blocks strands none.
 *
 * <p><b>Invariant.</b> Taking a task and closing the hand are each one atomic step on one count, so the closer learns exactly which tasks were taken.
 * A shift takes one only when the one before has ended.
 */
final class Hand {
    private static final int CLOSED = -1;

    private static final int MOST = 256;

    private final AtomicInteger taken = new AtomicInteger();
    private final @Nullable Runnable[] tasks;
    final int size;

    /** Deals at most the given number of tasks. The caller holds the guard. */
    Hand(Dispenser dispenser, Object held, int most) {
        this.tasks = new Runnable[Math.min(MOST, most)];
        this.size = dispenser.foresee(held, tasks);
    }

    /** Returns the next task, or null if there is none or the hand has been closed. Only the shift may call this. */
    @Nullable
    Runnable take() {
        int index = taken.get();
        if (index == CLOSED || index == size || !taken.compareAndSet(index, index + 1)) {
            return null;
        }
        Runnable task = tasks[index];
        tasks[index] = null;
        return task;
    }

    /** Returns how many tasks have been taken. The caller holds the guard. */
    int close() {
        int count = taken.getAndSet(CLOSED);
        Arrays.fill(tasks, count, size, null);
        return count;
    }
}
