package dev.millpond.internal.worker;

import dev.millpond.internal.timer.TimerNode;
import org.jspecify.annotations.Nullable;

/** A task with an outcome of its own, as the engine sees it. It is its own queue entry and its own timer. */
public abstract class Task extends TimerNode implements Runnable {
    protected Task() {}

    /** Runs the task unless it has ended. Returns how that ended it, or null if it did not. */
    protected abstract @Nullable Outcome execute();

    /** Returns whether the task has ended. */
    public abstract boolean isDone();

    /** Returns whether the task arms itself again after each run. */
    protected abstract boolean isPeriodic();

    /**
     * Cancels a task that is in no queue and no wheel, and releases its waiters, without running any user code. Returns
     * false if it had ended. Otherwise {@link #announce} must follow.
     */
    protected abstract boolean discard();

    /** Completes the task's stage, which may run user code. */
    protected abstract void announce();
}
