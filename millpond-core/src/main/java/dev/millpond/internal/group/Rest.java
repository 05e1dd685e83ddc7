package dev.millpond.internal.group;

import dev.millpond.internal.lock.Mutex;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/** Waits for a group to fall idle or to terminate. */
public final class Rest {
    private static final long FIRST_PAUSE_NANOS = 20_000;
    private static final long LONGEST_PAUSE_NANOS = 2_000_000;

    private Rest() {}

    /** Waits until nothing is pending or running in a node or below it, or the time is up, and returns which. */
    public static boolean awaitIdle(Node node, long nanos) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        if (!node.isRoot()) {
            return await(node, Node::isIdle, nanos);
        }
        // The pool's tasks share no count that could announce this, so it is looked for.
        long start = System.nanoTime();
        for (long pause = FIRST_PAUSE_NANOS; !node.engine().isIdle(); ) {
            if (!park(node, Math.min(pause, nanos - (System.nanoTime() - start)))) {
                return false;
            }
            pause = Math.min(2 * pause, LONGEST_PAUSE_NANOS);
        }
        return true;
    }

    public static boolean awaitTermination(Node node, long nanos) throws InterruptedException {
        return node.isTerminated() || await(node, Node::isTerminated, nanos);
    }

    private static boolean await(Node node, Predicate<Node> condition, long nanos) throws InterruptedException {
        long start = System.nanoTime();
        try {
            do {
                Mutex lock = node.lock();
                try {
                    if (condition.test(node)) {
                        return true;
                    }
                    node.awaitingRest = Waiters.with(node.awaitingRest);
                } finally {
                    lock.unlock();
                }
            } while (park(node, Math.max(0, nanos) - (System.nanoTime() - start)));
            return false;
        } finally {
            Mutex lock = node.lock();
            node.awaitingRest = Waiters.without(node.awaitingRest);
            lock.unlock();
        }
    }

    private static boolean park(Node node, long nanos) throws InterruptedException {
        LockSupport.parkNanos(node, nanos);
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        return nanos > 0;
    }
}
