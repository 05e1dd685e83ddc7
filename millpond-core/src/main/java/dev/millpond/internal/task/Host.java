package dev.millpond.internal.task;

/** What a {@link Task} needs from the pool that holds it. It is a class because casting to one is cheaper. */
public abstract class Host {
    protected Host() {}

    /** Returns the time on the pool's clock. */
    public abstract long now();

    /** Counts and forgets a task that was cancelled while it was not running. */
    protected abstract void withdraw(Task task);

    /** Interrupts the worker that passed this number to {@link Task#execute}. */
    protected abstract void interrupt(int runner);

    /** Spins for a while, if that has lately paid, and returns whether the task is done. */
    protected abstract boolean spinUntilDone(Task task, long maxNanos);

    /** Sends a failure to the error handler. It never throws. */
    public abstract void report(Object task, Throwable failure);

    /** Returns whether a failure that goes to a Future is to be reported too. */
    protected abstract boolean reportsJobFailures();
}
