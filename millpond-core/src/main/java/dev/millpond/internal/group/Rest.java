package dev.millpond.internal.group;

import dev.millpond.internal.lock.Mutex;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Waits for a group or an object to fall idle, or for a group to terminate. */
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
            return await(node, null, node::isIdle, nanos);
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

    /** Waits until an object has had nothing in flight, pending or running, or the time is up, and returns which. */
    static boolean awaitIdle(Source source, long nanos) throws InterruptedException {
        if (SelfWaits.isInside(source)) {
            throw new IllegalStateException(
                    "The " + source.label() + " cannot be drained by its own callback, unless that has disassociated");
        }
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        Node node = source.node;
        int rests;
        Mutex lock = node.lock();
        try {
            if (source.isIdle()) {
                return true;
            }
            rests = source.rests;
            if (nanos == Long.MAX_VALUE && (source.first != null || source.inFlight > 0) && SelfWaits.holdsUp(node)) {
                throw new IllegalStateException(
                        "The " + source.label() + " cannot be drained by a callback that its own wait behind");
            }
        } finally {
            lock.unlock();
        }
        return await(node, source, () -> source.isIdle() || source.rests != rests, nanos);
    }

    public static boolean awaitTermination(Node node, long nanos) throws InterruptedException {
        return node.isTerminated() || await(node, null, node::isTerminated, nanos);
    }

    /** Waits at the source if there is one, and otherwise at the node. */
    private static boolean await(Node node, @Nullable Source source, BooleanSupplier condition, long nanos)
            throws InterruptedException {
        long start = System.nanoTime();
        try {
            do {
                Mutex lock = node.lock();
                try {
                    if (condition.getAsBoolean()) {
                        return true;
                    }
                    enrol(node, source, true);
                } finally {
                    lock.unlock();
                }
            } while (park(node, Math.max(0, nanos) - (System.nanoTime() - start)));
            return false;
        } finally {
            Mutex lock = node.lock();
            enrol(node, source, false);
            lock.unlock();
        }
    }

    private static void enrol(Node node, @Nullable Source source, boolean waits) {
        if (source == null) {
            node.awaitingRest = waits ? Waiters.with(node.awaitingRest) : Waiters.without(node.awaitingRest);
        } else {
            source.awaitingRest = waits ? Waiters.with(source.awaitingRest) : Waiters.without(source.awaitingRest);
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
