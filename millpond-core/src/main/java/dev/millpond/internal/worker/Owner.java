package dev.millpond.internal.worker;

import dev.millpond.internal.task.Host;
import dev.millpond.internal.task.Task;
import dev.millpond.internal.timer.TimerNode;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** Whatever holds accepted tasks: a pool's {@link Engine}, or one of its groups. */
public abstract class Owner extends Host {
    protected Owner() {}

    /** Returns the owner of one of a pool's tasks. */
    public static Owner of(Task task) {
        return (Owner) task.host();
    }

    public abstract Engine engine();

    /** Returns the name that the user gave. */
    public abstract String name();

    /** Returns how messages refer to this. */
    public abstract String label();

    /** Arms a periodic task for its next run. Returns false if this is shut down. */
    public abstract boolean repeat(TimerNode task, long now);

    /** Queues a timer whose time has come. The caller holds its stripe's lock, and sees to it that a worker comes. */
    protected abstract void takeDue(TimerNode timer);

    /** Runs an unstarted task inside the caller's wait for it, if nobody else can. Returns whether it did. */
    protected abstract boolean runInside(Seat seat, Task task) throws InterruptedException;

    /** Has the user code that hangs on a time-out run, on another thread and without waiting behind blocked workers. */
    public abstract void followUp(Runnable action);

    /** Returns the error handler. */
    protected abstract Failures failures();

    @Override
    public final void report(Object task, Throwable failure) {
        try {
            failures().taskFailed(this, task, failure);
        } catch (Throwable outOfMemory) {
            Log.trouble(this, "could not report the failure of a task", failure);
        }
    }

    @Override
    protected final void awaitStart(Task task, CountDownLatch ended) throws InterruptedException {
        engine().nestedWaits.awaitStart(List.of(task), ended);
    }
}
