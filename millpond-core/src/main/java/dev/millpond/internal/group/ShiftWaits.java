package dev.millpond.internal.group;

import dev.millpond.internal.lock.Mutex;
import dev.millpond.internal.task.Task;
import dev.millpond.internal.worker.Frame;
import dev.millpond.internal.worker.Seat;
import org.jspecify.annotations.Nullable;

/** Tells when a callback's wait for a {@link Dispenser} could not end. Its tasks keep their order, so no waiter may run one itself. */
final class ShiftWaits {
    private ShiftWaits() {}

    /** Throws if the task is behind the caller's own, or has no room to start. The waiter calls this again and again. */
    static void check(Dispenser dispenser, Seat seat, Task task) {
        dispenser.enter();
        try {
            Object held = heldBy(seat, dispenser);
            if (!dispenser.holds(task)) {
                return;
            }
            if (held != null && dispenser.waitsBehind(task, held)) {
                throw new IllegalStateException("A task of the " + dispenser.label()
                        + " cannot wait for one that waits behind it; use that one's stage()");
            }
            if (hasNoRoom(dispenser, seat, held != null && dispenser.fillsOwnLimit(held))) {
                throw new IllegalStateException(
                        dispenser.node.label() + " has no room to start a task of its " + dispenser.label()
                                + ", which cannot run out of its turn inside this wait; use its stage(), or give the wait a time-out");
            }
        } finally {
            dispenser.leave();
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

    private static @Nullable Object heldBy(Seat seat, Dispenser dispenser) {
        for (Frame frame = seat.frame(); frame != null; frame = frame.outer()) {
            if (frame instanceof Occupant occupant && occupant.shift != null && occupant.shift.source == dispenser) {
                return occupant.shift.held;
            }
        }
        return null;
    }

    /** The caller holds the guard. With the group's lock too, no shift can begin, claim or leave between the looks. */
    private static boolean hasNoRoom(Dispenser dispenser, Seat seat, boolean atOwnLimit) {
        Node node = dispenser.node;
        boolean lastWorker = Borrowing.isLastWorker(node, seat);
        Mutex lock = node.lock();
        try {
            boolean full = Borrowing.isAtLimit(Borrowing.lowestShared(node, seat))
                    || atOwnLimit
                    || (lastWorker && !node.engine().hasSpareWorker());
            return full && !node.isHeldUp() && !hasRunnerBetweenTasks(node);
        } finally {
            lock.unlock();
        }
    }

    /** Looks at the runners that share a limit with the node. What it reads may be out of date, but the waiter looks again. */
    private static boolean hasRunnerBetweenTasks(Node from) {
        Node top = from;
        for (Node above = from; above != null; above = above.up()) {
            top = above.running >= above.limit ? above : top;
        }
        for (Node node : Tree.below(top, Steering.NOTHING)) {
            for (Occupant runner = node.runners; runner != null; runner = runner.next) {
                boolean isBetween = (runner.shift != null && runner.shift.held == null)
                        || (runner.entry() instanceof Task last && last.isDone() && !last.isStillRunning());
                // A job's stages run when it is done, and may be waiting too.
                if (isBetween && runner.seat != null && !runner.seat.awaitsStart) {
                    return true;
                }
            }
        }
        return false;
    }
}
