package dev.millpond.internal.worker;

import dev.millpond.internal.queue.Ranking;
import dev.millpond.internal.sizing.Sample;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Follows one worker from sample to sample, and tells whether it is running or blocked. */
final class Observer {
    enum Activity {
        /** It is outside any task, or has told the pool itself that it is waiting. */
        NONE,
        RUNNING,
        BLOCKED,
        STUCK
    }

    /** Tasks that end faster than this leave no time for a wait that another worker could use. */
    private static final long SHORTEST_BLOCKING_TASK_NANOS = 30_000;

    /** Which monitor a thread waits for is costly to ask, so all count as one. */
    private static final Object ANY_MONITOR = new Object();

    private final Tally tally;
    private final NativeCalls.History history;
    private long callbacksSeen;
    private long finished;
    private boolean wasInCallback;
    private boolean wasBlocked;
    private long nanosInCallback;
    private long nanosBlocked;

    Observer(Tally tally, NativeCalls nativeCalls) {
        this.tally = tally;
        this.history = nativeCalls.new History();
    }

    /** Looks at the worker, the given time after the last look. */
    Activity look(long nanos) {
        Seat seat = tally.seat;
        boolean inCallback = tally.isBusy();
        long callbacks = tally.callbacks();
        finished = callbacks - callbacksSeen;
        callbacksSeen = callbacks;
        boolean same = inCallback && wasInCallback && finished == 0;
        wasInCallback = inCallback;
        nanosInCallback = same ? nanosInCallback + nanos : 0;

        boolean watched = seat != null && inCallback && !seat.isAside();
        boolean blocked = false;
        if (seat == null
                || !watched
                || finished * SHORTEST_BLOCKING_TASK_NANOS > nanos + SHORTEST_BLOCKING_TASK_NANOS) {
            history.skip();
        } else if (seat.thread.getState() == Thread.State.RUNNABLE) {
            blocked = history.isBlocked(seat.thread, tally.kernelThread, nanos);
        } else {
            history.skip();
            blocked = true;
        }
        nanosBlocked = same ? nanosBlocked + (blocked && wasBlocked ? nanos : 0) : 0;
        wasBlocked = blocked;
        if (!blocked) {
            return watched ? Activity.RUNNING : Activity.NONE;
        }
        return nanosBlocked >= Sample.STUCK_NANOS ? Activity.STUCK : Activity.BLOCKED;
    }

    /** Returns how many callbacks ended between the last two looks. */
    long finished() {
        return finished;
    }

    /** Returns for how long the current callback has been seen, which is 0 at first sight. */
    long nanosInCallback() {
        return nanosInCallback;
    }

    /** Returns the priority of the callback that the worker is in. */
    int rank() {
        Seat seat = tally.seat;
        Frame frame = seat == null ? null : seat.frame();
        return frame == null ? Ranking.NORMAL : frame.rank();
    }

    /** Returns what the worker is waiting for, if that can be seen. */
    @Nullable
    Object blocker() {
        Seat seat = tally.seat;
        if (seat == null) {
            return null;
        }
        Thread thread = seat.thread;
        return thread.getState() == Thread.State.BLOCKED ? ANY_MONITOR : LockSupport.getBlocker(thread);
    }
}
