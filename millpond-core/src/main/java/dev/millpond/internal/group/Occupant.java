package dev.millpond.internal.group;

import dev.millpond.internal.lock.Mutex;
import dev.millpond.internal.task.Outcome;
import dev.millpond.internal.worker.Discards;
import dev.millpond.internal.worker.Log;
import dev.millpond.internal.worker.Seat;
import dev.millpond.internal.worker.Turn;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * What holds a place under a group's limit while a callback runs.
 *
 * <p><b>Invariant.</b> From taking a callback until it lets go, it is on its node's list and counts as running. It is
 * interrupted only under the lock and while it has a seat, which it gives up under the lock, so no interrupt reaches whatever
 * the thread runs next.
 */
public abstract class Occupant extends Turn {
    private static final long PAUSE_AFTER_TROUBLE_NANOS = 10_000_000;

    final Node node;

    // Guarded by the lock.
    @Nullable
    Seat seat;

    @Nullable
    Occupant next;

    private @Nullable Occupant previous;

    /** The lowest node whose place is borrowed from a callback that waits for this one, as are all above it. */
    private @Nullable Node lender;

    /** The object whose drains wait for the callback. Only the running thread writes it. */
    @Nullable
    Source source;

    /** Set if the callback is a shift, for as long as there is a source. */
    @Nullable
    Shift shift;

    private volatile boolean stopped;

    // The running thread's own.
    @Nullable
    Stretch stretch;

    private boolean dispatchFailed;

    Occupant(Node node) {
        super(node);
        this.node = node;
    }

    @Override
    protected final int rank() {
        return node.rules.rank();
    }

    /** Lists this as running a callback. The caller holds the lock. */
    void occupy(Seat thread, Runnable callback, @Nullable Node borrowedFrom) {
        seat = thread;
        entry = callback;
        lender = borrowedFrom;
        if (callback instanceof Member member) {
            member.whereabouts = this;
        }
        next = node.runners;
        if (next != null) {
            next.previous = this;
        }
        node.runners = this;
        wasShared = next != null;
        countRunning(node, lender, 1);
    }

    /** Claims a source's first call. The caller holds the lock. */
    final Call attach(Source from) {
        source = from;
        Call call = from.claim();
        if (call instanceof Shift begun) {
            shift = begun;
        }
        return call;
    }

    /** Returns the object whose callback this runs. Only the callback itself may ask. */
    public final @Nullable Source source() {
        return source;
    }

    /** The caller holds the lock, and dispatches. */
    final void detach() {
        if (source != null) {
            source.release();
            source = null;
            shift = null;
        }
    }

    /** Has the callback's object, if it has one, stop counting it. Only the callback itself may call this. */
    public final void disassociate() {
        if (shift != null) {
            return;
        }
        boolean placed;
        Mutex lock = node.lock();
        try {
            detach();
            placed = dispatch(null);
        } finally {
            lock.unlock();
        }
        if (placed) {
            node.engine().callWorkerOrLog();
        }
    }

    /** Makes an occupant that has been vacated as good as new. */
    void reset() {
        stopped = false;
        owedInterrupt = false;
    }

    @Nullable
    Outcome runEntry(Seat thread, Runnable callback) {
        return callback instanceof Call call ? runCall(thread, call) : runTask(thread, callback);
    }

    private @Nullable Outcome runCall(Seat thread, Call call) {
        Runnable dressed;
        try {
            call.prepare();
            dressed = call.source.dress(call);
        } catch (Throwable outOfMemory) {
            call.finish();
            node.report(null, call, outOfMemory);
            node.engine().totals.count(Outcome.FAILED, 1);
            return Outcome.FAILED;
        }
        Outcome outcome = runTask(thread, dressed);
        call.finish();
        return outcome;
    }

    /** Runs one of a shift's tasks. */
    final @Nullable Outcome runInShift(Seat thread, Runnable task) {
        entry = task;
        return runTask(thread, task);
    }

    private @Nullable Outcome runTask(Seat thread, Runnable callback) {
        if (callback instanceof Member member) {
            member.whereabouts = this;
        } else if (callback instanceof Agenda.FollowUp) {
            thread.runErrand(this, callback);
            return null;
        }
        // An interrupt that is set now was meant for an earlier task, unless the group is being stopped.
        if (outer() == null && Thread.interrupted() && stopped) {
            Thread.currentThread().interrupt();
        }
        return thread.run(this, callback);
    }

    /** Ends the turn, or if its last task awaits a stage, has it end then. A worker sees to the next turn without being called. */
    void finish(@Nullable Outcome outcome, boolean isFreeWorker) {
        if (entry instanceof Member member && outcome == null && member.awaitsStage()) {
            giveUpSeat();
            if (stopped) {
                member.cancel(false);
            }
            member.endWithStage(ending -> {
                if (shift != null) {
                    shift.endWithStage();
                }
                node.engine().seats.countUnseated(-1);
                node.engine().totals.count(ending, 1);
                node.engine().supervisor.letGo(this);
                release(ending, false);
            });
        } else {
            release(outcome, isFreeWorker);
        }
    }

    private void giveUpSeat() {
        node.engine().seats.countUnseated(1);
        node.engine().supervisor.hold(this);
        Mutex lock = node.treeLock.take(true);
        try {
            seat = null;
            // The lender may stop waiting, and must not take this task's places with it.
            countRunning(lender, null, 1);
            lender = null;
        } finally {
            lock.unlock();
        }
    }

    private void release(@Nullable Outcome outcome, boolean isFreeWorker) {
        boolean placed;
        Mutex lock = node.treeLock.take(true);
        try {
            vacate();
            node.settle();
            placed = dispatch(outcome);
        } finally {
            lock.unlock();
        }
        dispatchAgainIfNeeded();
        if (placed && !isFreeWorker) {
            node.engine().callWorkerOrLog();
        }
    }

    /** Does what follows from a change of places, and returns whether a worker must be called. It never throws. */
    final boolean dispatch(@Nullable Outcome toCount) {
        try {
            if (toCount != null) {
                Counts.add(node, toCount, 1);
            }
            boolean placed = Dispatch.run(node);
            Ending.review(node);
            dispatchFailed = false;
            return placed;
        } catch (Throwable trouble) {
            Log.trouble(node, "could not place a runner, and will try again", trouble);
            dispatchFailed = true;
            return false;
        }
    }

    final void vacate() {
        detach();
        if (previous == null) {
            node.runners = next;
        } else {
            previous.next = next;
        }
        if (next != null) {
            next.previous = previous;
        }
        countRunning(node, lender, -1);
        // A job that the user keeps refers to its last runner.
        previous = null;
        next = null;
        seat = null;
        entry = null;
        closeStretch();
    }

    /** Nobody else may come to see to the pending tasks, so this waits out a full heap. */
    final void dispatchAgainIfNeeded() {
        while (dispatchFailed) {
            Thread.interrupted();
            LockSupport.parkNanos(this, PAUSE_AFTER_TROUBLE_NANOS);
            try {
                Steering.change(node, Steering.NOTHING);
                dispatchFailed = false;
            } catch (OutOfMemoryError stillFull) {
                // It has been logged once.
            }
        }
    }

    /** Interrupts the callback, if it has a thread. The caller holds the lock. */
    void interrupt() {
        if (seat != null) {
            seat.interrupt(this);
        }
    }

    /** Interrupts the callback and any that is about to start, or cancels one that awaits a stage. The caller holds the lock. */
    void stop(Discards discards) {
        stopped = true;
        interrupt();
        if (seat == null && entry instanceof Member member) {
            discards.cancelLater(member);
        }
    }

    private static void countRunning(@Nullable Node from, @Nullable Node until, int change) {
        for (Node above = from; above != null && above != until; above = above.up()) {
            above.running += change;
        }
    }

    final void closeStretch() {
        if (stretch != null) {
            stretch.close();
            stretch = null;
        }
    }
}
