package dev.millpond.internal.worker;

import dev.millpond.internal.task.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Future;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * A pool's shutdown.
 *
 * <p><b>Invariant.</b> A submission races with the closing of its own lane or stripe and with nothing else, so it is
 * refused or it is in the backlog. Workers leave only when the pool is <i>drained</i>: everything is closed, every job that
 * shutdown removed has been cancelled, and the backlog is empty. Nothing can be added to it then.
 */
public final class Lifecycle {
    private final Engine engine;
    private final ReentrantLock lock = new ReentrantLock();

    /** Set before anything is closed. */
    private volatile boolean begun;

    /** Set once everything is closed, and cleared for as long as a later shutdown holds removed tasks. */
    private volatile boolean settled;

    private volatile boolean stopping;

    Lifecycle(Engine engine) {
        this.engine = engine;
    }

    /** Refuses new tasks and cancels periodic ones. */
    public void shutdown() {
        if (!isShutdown()) {
            finish(close(engine.backlog::close));
        }
        // If no thread at all could be started for what is left, no later submission will try again.
        if (engine.workers() == 0 && !engine.backlog.isEmpty()) {
            engine.callWorker();
        }
    }

    /** Refuses new tasks, interrupts running ones, and cancels and returns those that have not started. */
    public List<Runnable> shutdownNow() {
        List<Runnable> discarded = close(engine.backlog::closeAndDrain);
        stopping = true;
        engine.crew.threads().forEach(Thread::interrupt);
        finish(discarded);
        return discarded;
    }

    /** Returns whether submissions are refused. It waits out a shutdown in progress, so that the two always agree. */
    public boolean isShutdown() {
        if (!begun) {
            return false;
        }
        if (!settled) {
            lock.lock();
            try {
                return settled;
            } finally {
                lock.unlock();
            }
        }
        return true;
    }

    /** Returns whether {@link #shutdownNow} has been called. */
    boolean isStopping() {
        return stopping;
    }

    boolean isDrained() {
        // Read twice: a shutdownNow may have emptied the backlog in between, and not yet cancelled what it took.
        return settled && engine.backlog.isEmpty() && settled;
    }

    /** Lets the threads go if nothing is left. Whoever may have made that so calls this. */
    void releaseIfDrained() {
        if (isDrained()) {
            engine.idlers.rouseAll();
            engine.supervisor.rouse();
            engine.crew.endIfDrained();
        }
    }

    private List<Runnable> close(Supplier<List<Runnable>> closeBacklog) {
        lock.lock();
        try {
            begun = true;
            settled = false;
            List<Runnable> discarded = new ArrayList<>();
            for (Runnable entry : closeBacklog.get()) {
                if (!(entry instanceof Task task) || task.discard()) {
                    discarded.add(entry);
                }
            }
            engine.totals.cancelledUnstarted.add(discarded.size());
            return discarded;
        } finally {
            settled = true;
            lock.unlock();
        }
    }

    /** Runs the user code that hangs on discarded tasks. It comes last, so that it holds up no waiter and no worker. */
    private void finish(List<Runnable> discarded) {
        releaseIfDrained();
        discarded.forEach(this::cancelIfFuture);
        for (Runnable entry : discarded) {
            if (entry instanceof Task task) {
                task.announce();
            }
        }
    }

    private void cancelIfFuture(Runnable entry) {
        // A completion service's wrapper, if cancelled, would hand out its inner Future as finished though it never is.
        if (entry instanceof Future<?> future
                && !(entry instanceof Task)
                && entry.getClass().getEnclosingClass() != ExecutorCompletionService.class) {
            try {
                future.cancel(false);
            } catch (Throwable failure) {
                engine.report(entry, failure);
            }
        }
    }
}
