package dev.millpond.internal.task;

import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** What a {@link Task} needs from the pool or group that holds it. It is a class because casting to one is cheaper. */
public abstract class Host {
    protected Host() {}

    /** Returns the time on the pool's clock. */
    public abstract long now();

    /** Counts and forgets a task that was cancelled or has expired while it was not running. */
    public abstract void withdraw(Task task);

    /** Interrupts a task on the worker that passed this number to {@link Task#execute}. */
    protected abstract void interrupt(Task task, int runner);

    /** Runs a task on a worker that waits for it, if the pool has no other for it. Returns whether it has ended. */
    protected abstract boolean runIfNobodyElseCan(Task task) throws InterruptedException;

    /** In one of the pool's callbacks, waits until the task has started, and sees to it that it does. */
    protected abstract void awaitStart(Task task, CountDownLatch ended) throws InterruptedException;

    /** Spins for a while, if that has lately paid, and returns whether the task is done. */
    protected abstract boolean spinUntilDone(Task task, long maxNanos);

    /** Sends the failure of a task, which may have a job, to the error handler. It never throws. */
    public abstract void report(@Nullable Task job, Object task, Throwable failure);

    /** Returns whether a failure that goes to a Future is to be reported too. */
    protected abstract boolean reportsJobFailures();
}
