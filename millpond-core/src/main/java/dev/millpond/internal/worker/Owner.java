package dev.millpond.internal.worker;

import dev.millpond.internal.task.Host;
import dev.millpond.internal.task.Task;
import dev.millpond.internal.timer.TimerNode;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Whatever holds accepted tasks: a pool's {@link Engine}, or one of its groups. */
public abstract class Owner extends Host {
    /** The group that users know this as. */
    public @Nullable Object face;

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

    /**
     * Carries out a time limit. The user code that hangs on it runs on another thread, and not behind blocked workers.
     *
     * @param expiry ends the task, and returns that code, if there is any
     * @param inOrder whether that code is to wait its turn in a loop
     */
    public final void expire(Supplier<@Nullable Runnable> expiry, boolean inOrder) {
        boolean handedOn = false;
        beginExpiry();
        try {
            Runnable action = expiry.get();
            if (action != null) {
                Runnable followUp = () -> {
                    try {
                        action.run();
                    } finally {
                        endExpiry();
                    }
                };
                if (!inOrder || !queueInLoop(followUp)) {
                    engine().errands.followUp(this, followUp);
                }
                handedOn = true;
            }
        } finally {
            if (!handedOn) {
                endExpiry();
            }
        }
    }

    private void beginExpiry() {
        engine().underway.begin();
        countExpiring(1);
    }

    private void endExpiry() {
        engine().underway.end();
        countExpiring(-1);
    }

    /** Takes a task that is about to expire off its queue, so that whoever hears of that finds the room. */
    public void freePlace(Task task) {}

    /** Hears how many more time-outs are under way. */
    protected void countExpiring(int change) {}

    /** Queues user code if this is in a loop, and returns whether it did. */
    protected boolean queueInLoop(Runnable followUp) {
        return false;
    }

    /** Returns the error handler. */
    protected abstract Failures failures();

    @Override
    public final void report(@Nullable Task job, Object task, Throwable failure) {
        try {
            failures().taskFailed(this, job, task, failure);
        } catch (Throwable outOfMemory) {
            Log.trouble(this, "could not report the failure of a task", failure);
        }
    }

    @Override
    protected final void awaitStart(Task task, CountDownLatch ended) throws InterruptedException {
        engine().nestedWaits.awaitStart(List.of(task), ended);
    }
}
