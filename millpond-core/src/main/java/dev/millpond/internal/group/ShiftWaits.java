package dev.millpond.internal.group;

import dev.millpond.internal.lock.Mutex;
import dev.millpond.internal.task.Task;
import dev.millpond.internal.worker.Frame;
import dev.millpond.internal.worker.Seat;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Tells when a callback's wait for a {@link Dispenser} could not end. Its tasks keep their order, so no waiter may run one itself. */
final class ShiftWaits {
    /** Long enough for a worker that is between two tasks to show it. */
    private static final long SECOND_LOOK_NANOS = 10_000_000;

    private ShiftWaits() {}

    /** Throws if the task is behind the caller's own, or has no room and no shift that could reach it. The waiter calls this again and again. */
    static void check(Dispenser dispenser, Seat seat, Task task) {
        Shift own = null;
        for (Frame frame = seat.frame(); frame != null; frame = frame.outer()) {
            if (frame instanceof Occupant occupant && occupant.shift != null && occupant.shift.source == dispenser) {
                own = occupant.shift;
                own.awaited = task;
            }
        }
        if (!isStuck(dispenser, seat, task, own)) {
            return;
        }
        LockSupport.parkNanos(dispenser, SECOND_LOOK_NANOS);
        if (!Thread.currentThread().isInterrupted() && isStuck(dispenser, seat, task, own)) {
            throw new IllegalStateException(
                    dispenser.node.label() + " has no room to start a task of its " + dispenser.label()
                            + ", which cannot run out of its turn inside this wait; use its stage(), or give the wait a time-out");
        }
    }

    /** Returns whether the dispenser's tasks may need the calling thread to return before they can start. */
    static boolean couldHoldUp(Dispenser dispenser) {
        Node node = dispenser.node;
        Seat seat = node.engine().seats.current();
        if (seat == null) {
            return false;
        }
        Mutex lock = node.lock();
        try {
            Node shared = Borrowing.lowestShared(node, seat);
            return SelfWaits.isInside(dispenser)
                    || SelfWaits.holdsUp(node)
                    || (shared != null && shared.tightestLimit() != Node.UNLIMITED);
        } finally {
            lock.unlock();
        }
    }

    private static boolean isStuck(Dispenser dispenser, Seat seat, Task task, @Nullable Shift own) {
        dispenser.enter();
        try {
            if (own != null && own.held != null && dispenser.waitsBehind(task, own.held)) {
                throw new IllegalStateException("A task of the " + dispenser.label()
                        + " cannot wait for one that waits behind it; use that one's stage()");
            }
            // The guard keeps a shift from claiming the task, and leaving, between these looks.
            return (Borrowing.isNeeded(dispenser.node, seat) || (own != null && dispenser.isAtOwnLimit()))
                    && allShiftsWait(dispenser)
                    && task.isUnstarted();
        } finally {
            dispenser.leave();
        }
    }

    private static boolean allShiftsWait(Dispenser dispenser) {
        Mutex lock = dispenser.node.lock();
        try {
            for (Occupant runner = dispenser.node.runners; runner != null; runner = runner.next) {
                Shift shift = runner.shift;
                if (shift != null && shift.source == dispenser && !shift.isWaiting()) {
                    return false;
                }
            }
            return true;
        } finally {
            lock.unlock();
        }
    }
}
