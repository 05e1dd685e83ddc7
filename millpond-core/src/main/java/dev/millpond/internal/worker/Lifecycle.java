package dev.millpond.internal.worker;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;

/**
 * A pool's shutdown.
 *
 * <p><b>Invariant.</b> A submission races with the closing of its own lane, stripe or group and with nothing else, so it is
 * refused or it is held. Workers leave only when the pool is <i>drained</i>: everything is closed, every job that
 * shutdown removed has been cancelled, every group has terminated, and the backlog is empty. No task can be added then. An I/O completion can, and calls a worker as any task would.
 */
public final class Lifecycle {
    private final Engine engine;
    private final ReentrantLock lock = new ReentrantLock();
    private final AtomicInteger closingGroups = new AtomicInteger();

    /** Set before anything is closed. */
    private volatile boolean begun;

    /** Set once everything is closed, and cleared for as long as a later shutdown holds removed tasks. */
    private volatile boolean settled;

    private volatile boolean stopping;

    Lifecycle(Engine engine) {
        this.engine = engine;
    }

    /** Stops the pool, and with the given action its groups. The discards are counted, but not yet announced. */
    public void stop(Stop stop, Discards discards, Runnable stopGroups) {
        lock.lock();
        try {
            begun = true;
            settled = false;
            // The lanes first: a pool that gains its first rule moves their tasks into a group.
            engine.backlog.close(stop).forEach(entry -> discards.add(engine, entry));
            stopGroups.run();
            discards.count();
        } finally {
            settled = true;
            lock.unlock();
        }
        if (stop.interrupts()) {
            stopping = true;
            engine.seats.all().forEach(Seat::stopOwnTask);
        }
        releaseIfDrained();
    }

    /** Tries again to start a worker for what is left, since no later submission will. */
    public void ensureWorker() {
        if (engine.workers() == 0 && !engine.backlog.isEmpty()) {
            engine.callWorker();
        }
    }

    /** Discards what is pending in the lanes and the ready queue. The discards are not counted yet. */
    public void discardPending(Discards discards) {
        lock.lock();
        boolean wasSettled = settled;
        try {
            settled = false;
            engine.backlog.removePending().forEach(entry -> discards.add(engine, entry));
        } finally {
            settled = wasSettled;
            lock.unlock();
        }
        releaseIfDrained();
    }

    /** Does something that no shutdown may overlap or come before. */
    public void unlessShutdown(Runnable action) {
        lock.lock();
        try {
            if (!begun) {
                action.run();
            }
        } finally {
            lock.unlock();
        }
    }

    /** Changes how many groups the pool's end waits for. Only the action given to {@link #stop} adds any, and a late I/O completion, if the crew has not ended. */
    public void countClosingGroups(int change) {
        if (closingGroups.addAndGet(change) == 0) {
            releaseIfDrained();
        }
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

    /** Returns whether running tasks have been told to stop. */
    boolean isStopping() {
        return stopping;
    }

    public boolean isDrained() {
        // Read twice: a shutdownNow may have emptied the backlog in between, and not yet cancelled what it took.
        return settled && closingGroups.get() == 0 && engine.backlog.isEmpty() && settled;
    }

    /** Lets the threads go if nothing is left. Whoever may have made that so calls this. */
    void releaseIfDrained() {
        if (isDrained()) {
            engine.idlers.rouseAll();
            engine.supervisor.rouse();
            engine.errands.rouse();
            engine.crew.rouseListeners();
            engine.crew.endIfDrained();
        }
    }
}
