package dev.millpond.internal.group;

import dev.millpond.internal.lock.Mutex;
import dev.millpond.internal.task.Outcome;
import dev.millpond.internal.task.Task;
import dev.millpond.internal.worker.Frame;
import dev.millpond.internal.worker.NestedWaits;
import dev.millpond.internal.worker.Seat;
import dev.millpond.internal.worker.VirtualThreads;
import org.jspecify.annotations.Nullable;

/** Runs a group's task inside a callback's wait for it, on the waiter's thread and in the waiter's places under the limits. */
final class Borrowing {
    private Borrowing() {}

    /** Runs the task if a limit that the waiter counts against, or the pool's maximum, keeps it from starting otherwise. */
    static boolean runInside(Node node, Seat seat, Task task) throws InterruptedException {
        boolean lastWorker = isLastWorker(node, seat);
        NestedWaits.reserveStack();
        Runner runner = new Runner(node);
        Mutex lock = node.lock();
        try {
            Node lender = lowestShared(node, seat);
            if (!(isAtLimit(lender) || lastWorker) || !mayRun(node, seat, task, lender)) {
                return false;
            }
            seat.enter(runner);
            boolean taken = false;
            try {
                taken = node.remove(task);
            } finally {
                if (!taken) {
                    seat.leave(runner);
                }
            }
            if (!taken) {
                return false;
            }
            runner.occupy(seat, task, lender);
            Waiters.wakeFirstAbove(node);
        } finally {
            lock.unlock();
        }
        Outcome outcome = null;
        try {
            outcome = runner.runEntry(seat, task);
        } finally {
            // In this order no interrupt for the task can come after it has been left.
            try {
                runner.finish(outcome, false);
            } finally {
                seat.leave(runner);
            }
        }
        return true;
    }

    /** It throws in a pool of one thread. */
    static boolean isLastWorker(Node node, Seat seat) {
        return node.rules.usesWorkers() && node.engine().nestedWaits.isLastHope(seat);
    }

    /** Returns the lowest node, from this one up, in which the thread holds a place. The caller holds the lock. */
    static @Nullable Node lowestShared(Node from, Seat seat) {
        for (Node node = from; node != null; node = node.up()) {
            for (Frame frame = seat.frame(); frame != null; frame = frame.outer()) {
                if (frame instanceof Runner waiter
                        && (node.isDirect() ? waiter.node == node : waiter.node.isWithin(node))) {
                    return node;
                }
            }
            Takeover takeover = Takeover.of(node);
            if (takeover != null && takeover.holdsPlace(seat)) {
                return node;
            }
        }
        return null;
    }

    /** It throws in a loop. The caller holds the lock. */
    static boolean isAtLimit(@Nullable Node lender) {
        boolean atLimit = false;
        for (Node node = lender; node != null; node = node.up()) {
            if (node.limit == 1) {
                throw NestedWaits.outOfOrder(node.label() + " is a loop", "raise the limit");
            }
            atLimit |= node.running >= node.limit;
        }
        return atLimit;
    }

    private static boolean mayRun(Node from, Seat seat, Task task, @Nullable Node lender) {
        boolean rightThread =
                from.rules.usesWorkers() ? seat.isWorker() : from.rules.virtual() && VirtualThreads.isCurrent();
        if (!rightThread
                || task.isPeriodic()
                || from.isHeldUp()
                || (from.agenda != null && task instanceof Member member && from.agenda.isArmed(member))) {
            return false;
        }
        for (Node node = from; node != null && node != lender; node = node.up()) {
            if (node.running >= node.limit || (node.limit == 1 && Peek.ownNext(from) != task)) {
                return false;
            }
        }
        return true;
    }
}
