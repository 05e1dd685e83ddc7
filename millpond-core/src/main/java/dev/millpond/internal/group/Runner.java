package dev.millpond.internal.group;

import dev.millpond.internal.lock.Mutex;
import dev.millpond.internal.task.Outcome;
import dev.millpond.internal.worker.Backlog;
import dev.millpond.internal.worker.Log;
import dev.millpond.internal.worker.Seat;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** One turn of one group on a thread. It takes a callback under the lock, and may then go on through a {@link Stretch}. */
final class Runner extends Occupant {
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

    private static final int VIRTUAL_TURNS_PER_NAP = 1024;

    @SuppressWarnings("UnnecessaryLambda") // Made beforehand, for a full heap.
    private static final ToLongFunction<Node> ARRIVALS = node -> node.accepted;

    // Guarded by the lock.

    /** Whether places are kept for it. They are not once it has begun, or {@link Inversion} has taken them back. */
    boolean isReserved;

    boolean isRevocable;

    /** Whether its task was accepted because a worker was free. */
    boolean isPromised;

    // The running thread's own.

    private int allowance;
    private int ran;
    private int ranInStretch;
    private int news;
    private long callsBeganAt;
    private @Nullable Outcome lastOutcome;

    Runner(Node node) {
        super(node);
    }

    /**
     * Takes the turn on a virtual thread of its own. Each runner starts the next, and a carrier runs what its own threads start before
     * anything else, so a busy group would starve every virtual thread that is woken from outside. A nap now and then breaks the chain.
     */
    void visit() {
        if (ThreadLocalRandom.current().nextInt(VIRTUAL_TURNS_PER_NAP) == 0
                && !node.engine().clock.standsStill()) {
            LockSupport.parkNanos(this, 1);
        }
        node.engine().seats.visit(guest -> take(guest, 1));
    }

    @Override
    public int take(Seat thread, int allowance) {
        this.allowance = allowance;
        this.news = node.engine().backlog.news.get();
        for (Step step = Step.BEGIN; step != null; ) {
            step = step.take(this, thread);
        }
        int count = ran;
        Members members = node.members;
        if (members != null && lastOutcome == Outcome.COMPLETED) {
            reset();
            members.spare = this;
        }
        return count;
    }

    /** Returns a runner for a node. Objects reuse one, so that their callbacks allocate nothing. The caller holds the lock. */
    static Runner of(Node node) {
        Members members = node.members;
        Runner spare = members == null || members.readyCount == 0 ? null : members.spare;
        if (members == null || spare == null) {
            return new Runner(node);
        }
        members.spare = null;
        return spare;
    }

    @Override
    void reset() {
        super.reset();
        isRevocable = false;
        isPromised = false;
        ran = 0;
        lastOutcome = null;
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
            callsBeganAt = first instanceof Call && node.ownPending() > 0 ? node.now() : Call.UNTIMED;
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
            Shift ownQueue = shift;
            if (ownQueue != null) {
                last = ownQueue.work(this, thread, allowance - ran);
                count = Math.max(1, ownQueue.ran);
            }
            for (Runnable callback = ownQueue == null ? (Runnable) entry : null; callback != null; ) {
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
        } else if (hasCaughtUp() && thread.lead.isDue()) {
            thread.lead.give(node, ARRIVALS);
        }
        if (lastOutcome != Outcome.COMPLETED) {
            thread.setFrame(null);
            finish(lastOutcome, thread.isWorker());
            return true;
        }
        boolean goesOn;
        boolean placed;
        Mutex lock = node.treeLock.take(true, source != null);
        try {
            closeStretch();
            detach();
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

    /** For an object's callback this reads counts without the lock, which can only mistime a pause. */
    private boolean hasCaughtUp() {
        Members members = node.members;
        if (source != null && members != null) {
            return shift == null && members.readyCount + members.unlisted == 0;
        }
        return stretch != null && stretch.hasCaughtUp(ranInStretch);
    }

    private boolean mayGoOn(Seat thread) {
        if (node.ownPending() == 0 || ran >= Math.min(allowance, LONGEST_RENEWED_TURN) || !Dispatch.mayGoOn(node)) {
            return false;
        }
        Backlog backlog = node.engine().backlog;
        return !thread.isWorker() || (backlog.news.get() == news && (!backlog.hasWork() || hasTimeLeft()));
    }

    /** Objects' callbacks cannot be claimed in a stretch, so a turn that began with one goes on for as long as a stretch may. */
    private boolean hasTimeLeft() {
        return callsBeganAt != Call.UNTIMED
                && !Stretch.isTurnOver(
                        node.engine().backlog, node.engine().clock, Stretch.yieldsToOthers(node), callsBeganAt, ran);
    }

    private @Nullable Runnable claimFirst() {
        node.settle();
        Members members = node.members;
        Runnable first = members == null || members.readyCount == 0 ? null : members.next();
        if (first == null) {
            first = claimTaskOrTimer(members == null || members.readyCount == 0);
        }
        return first instanceof Call call ? attach(call.source) : first;
    }

    private @Nullable Runnable claimTaskOrTimer(boolean mayStretch) {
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
            node.countPending(0, first instanceof Call ? 0 : -1, 0);
        } else if (mayStretch && line != null && !timersDue && allowance - ran > 1 && line.size() > 0) {
            stretch = Stretch.ifAllowed(node, line, allowance - ran);
        }
        return first;
    }
}
