package dev.millpond.internal.group;

import dev.millpond.internal.lock.Mutex;
import dev.millpond.internal.task.Outcome;
import dev.millpond.internal.worker.Backlog;
import dev.millpond.internal.worker.Discards;
import dev.millpond.internal.worker.Log;
import dev.millpond.internal.worker.Seat;
import dev.millpond.internal.worker.Turn;
import java.util.concurrent.locks.LockSupport;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One turn of one group on a thread. It takes its first callback under the lock, and may then go on through a {@link Stretch}.
 *
 * <p><b>Invariant.</b> From taking a callback until its turn ends, a runner is on its node's list and counts as running. It is
 * interrupted only under the lock and while it has a seat, which it gives up under the lock, so no interrupt reaches whatever
 * the thread runs next.
 */
final class Runner extends Turn {
    /** As in a worker, one virtual call has the JIT compile each step alone, and so several times sooner. */
    private enum Step {
        BEGIN {
            @Override
            @Nullable
            Step take(Runner runner, Seat thread) {
                return runner.begin(thread) ? RUN : null;
            }
        },
        RUN {
            @Override
            Step take(Runner runner, Seat thread) {
                runner.runCallbacks(thread);
                return END;
            }
        },
        END {
            @Override
            @Nullable
            Step take(Runner runner, Seat thread) {
                return runner.end(thread) ? null : RUN;
            }
        };

        abstract @Nullable Step take(Runner runner, Seat thread);
    }

    /** A worker looks at the timers between turns. */
    private static final int LONGEST_RENEWED_TURN = 64;

    private static final long PAUSE_AFTER_TROUBLE_NANOS = 10_000_000;

    @SuppressWarnings("UnnecessaryLambda") // Made beforehand, for a full heap.
    private static final ToLongFunction<Node> ARRIVALS = node -> node.accepted;

    final Node node;

    // Guarded by the lock.
    @Nullable
    Seat seat;

    @Nullable
    Runner next;

    private @Nullable Runner previous;

    /** Whether places are kept for it. They are not once it has begun, or {@link Inversion} has taken them back. */
    boolean isReserved;

    boolean isRevocable;

    /** Whether its task was accepted because a worker was free. */
    boolean isPromised;

    /** The lowest node whose place is borrowed from a callback that waits for this one, as are all above it. */
    private @Nullable Node lender;

    private volatile boolean stopped;

    // The running thread's own.
    private @Nullable Stretch stretch;
    private int allowance;
    private int ran;
    private int ranInStretch;
    private int news;
    private @Nullable Outcome lastOutcome;
    private boolean dispatchFailed;

    Runner(Node node) {
        super(node);
        this.node = node;
    }

    /** Takes the turn on a thread of its own. */
    void visit() {
        node.engine().seats.visit(guest -> take(guest, 1));
    }

    @Override
    public int take(Seat thread, int allowance) {
        this.allowance = allowance;
        this.news = node.engine().backlog.news.get();
        for (Step step = Step.BEGIN; step != null; ) {
            step = step.take(this, thread);
        }
        return ran;
    }

    /** Turns the places that were kept for this runner into running ones, and returns whether it has a callback. */
    private boolean begin(Seat thread) {
        boolean placed;
        Mutex lock = node.treeLock.take(true);
        try {
            if (!isReserved) {
                return false;
            }
            Dispatch.unreserve(this);
            node.wasPassedOver = false;
            Runnable first = Dispatch.mayStart(node) ? claimFirst() : null;
            if (first != null) {
                occupy(thread, first, null);
                thread.setFrame(this);
            }
            if (isPromised) {
                // The next submitter goes by these to tell whether a worker is free.
                thread.setBusy(first != null);
                node.engine().promisedWorkers.decrementAndGet();
            }
            placed = dispatch(null);
        } finally {
            lock.unlock();
        }
        if (entry == null) {
            dispatchAgainIfNeeded();
        }
        if (placed) {
            node.engine().callWorkerOrLog();
        }
        return entry != null;
    }

    private void runCallbacks(Seat thread) {
        Stretch more = stretch;
        int count = 0;
        Outcome last = null;
        try {
            if (node.rules.longRunning()) {
                thread.standAside();
                node.engine().callWorkerOrLog();
            }
            thread.setBusy(true);
            for (Runnable callback = (Runnable) entry; callback != null; ) {
                entry = callback;
                last = runEntry(thread, callback);
                count++;
                callback = more != null && last == Outcome.COMPLETED ? more.next(count) : null;
            }
        } catch (Throwable trouble) {
            Log.trouble(node, "a runner met an error outside any task", trouble);
        }
        ran += count;
        ranInStretch = count;
        lastOutcome = last;
    }

    /** Ends the turn, or returns false with another callback in hand, which spares a task that posts the next a trip through the pool. */
    private boolean end(Seat thread) {
        thread.setBusy(false);
        if (node.rules.longRunning()) {
            thread.comeBack();
        } else if (stretch != null && stretch.hasCaughtUp(ranInStretch) && thread.lead.isDue()) {
            thread.lead.give(node, ARRIVALS);
        }
        if (lastOutcome != Outcome.COMPLETED) {
            thread.setFrame(null);
            finish(lastOutcome, thread.isWorker());
            return true;
        }
        boolean goesOn;
        boolean placed;
        Mutex lock = node.treeLock.take(true);
        try {
            closeStretch();
            node.settle();
            Runnable more = mayGoOn(thread) ? claimFirst() : null;
            goesOn = more != null;
            if (goesOn) {
                entry = more;
            } else {
                thread.setFrame(null);
                vacate();
            }
            placed = dispatch(null);
        } finally {
            lock.unlock();
        }
        if (!goesOn) {
            dispatchAgainIfNeeded();
        }
        if (placed && (goesOn || !thread.isWorker())) {
            node.engine().callWorkerOrLog();
        }
        return !goesOn;
    }

    private boolean mayGoOn(Seat thread) {
        if (node.ownPending() == 0 || ran >= Math.min(allowance, LONGEST_RENEWED_TURN) || !Dispatch.mayGoOn(node)) {
            return false;
        }
        Backlog backlog = node.engine().backlog;
        return !thread.isWorker() || (backlog.news.get() == news && !backlog.hasWork());
    }

    private void closeStretch() {
        if (stretch != null) {
            stretch.close();
            stretch = null;
        }
    }

    private @Nullable Runnable claimFirst() {
        node.settle();
        Line line = node.line;
        Agenda agenda = node.agenda;
        boolean timersDue = agenda != null && agenda.pending() > 0;
        if (agenda != null && timersDue) {
            agenda.hasNextTurn = !agenda.hasNextTurn;
        }
        Runnable first = null;
        if (line != null && (agenda == null || !timersDue || agenda.hasNextTurn)) {
            first = line.claimFirst();
            node.settle();
        }
        if (first == null && agenda != null && timersDue) {
            first = agenda.poll();
            agenda.hasNextTurn = false;
            node.countPending(0, -1, 0);
        } else if (line != null && !timersDue && allowance - ran > 1 && line.size() > 0) {
            stretch = Stretch.ifAllowed(node, line, allowance - ran);
        }
        return first;
    }

    /** Lists this runner as running a callback. The caller holds the lock. */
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

    @Nullable
    Outcome runEntry(Seat thread, Runnable callback) {
        if (callback instanceof Member member) {
            member.whereabouts = this;
        } else if (callback instanceof Agenda.FollowUp) {
            thread.runErrand(callback);
            return null;
        }
        // An interrupt that is set now was meant for an earlier task, unless the group is being stopped.
        if (outer() == null && Thread.interrupted() && stopped) {
            Thread.currentThread().interrupt();
        }
        return thread.run(node, callback);
    }

    /** Ends the turn, or if its last task awaits a stage, has it end then. A worker sees to the next turn without being called. */
    void finish(@Nullable Outcome outcome, boolean isFreeWorker) {
        if (entry instanceof Member member && outcome == null && member.awaitsStage()) {
            giveUpSeat();
            if (stopped) {
                member.cancel(false);
            }
            member.endWithStage(ending -> {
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
    private boolean dispatch(@Nullable Outcome toCount) {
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

    private void vacate() {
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
    private void dispatchAgainIfNeeded() {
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
}
