package dev.millpond.internal.group;

import dev.millpond.internal.group.Refusal.Cause;
import dev.millpond.internal.lock.Mutex;
import dev.millpond.internal.task.Task;
import dev.millpond.internal.worker.Engine;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Accepts a task into a group, or refuses it. */
public final class Admission {
    /** The patience that never runs out. */
    public static final long FOR_EVER = Long.MAX_VALUE;

    private Admission() {}

    /** Queues an entry, or returns why not. */
    public static @Nullable Refusal offer(Node node, Runnable entry) {
        return counted(node, attempt(node, entry, true, null));
    }

    /** Queues an entry as soon as there is room, or returns why not once the time is up or waiting is of no use. */
    public static @Nullable Refusal offer(Node node, Runnable entry, long nanos) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        Refusal refusal = attempt(node, entry, nanos <= 0, null);
        if (refusal != null && refusal.cause != Cause.SHUT_DOWN && nanos > 0) {
            refusal = new RoomWait(node, entry, nanos).await(refusal);
        }
        return counted(node, refusal);
    }

    /** Counts a refusal, if it is one, and returns it. */
    static @Nullable Refusal counted(Node node, @Nullable Refusal refusal) {
        if (refusal != null) {
            node.engine().totals.countRefusal();
            if (!node.isRoot()) {
                Mutex lock = node.lock();
                try {
                    Counts.addRefusal(node);
                } finally {
                    lock.unlock();
                }
            }
        }
        return refusal;
    }

    /** Says why the engine turned a task away. */
    static Refusal byEngine(Node root) {
        return new Refusal(root.engine().lifecycle.isShutdown() ? Cause.SHUT_DOWN : Cause.POOL_FULL, root, root);
    }

    /** Returns why a node can hold no more of any kind of task, if that is so. The caller holds its lock. */
    static @Nullable Refusal checkOpen(Node node) {
        if (node.isShutdown()) {
            return new Refusal(Cause.SHUT_DOWN, node, node);
        }
        return node.engine().backlog.intake.hasRoom() ? null : new Refusal(Cause.POOL_FULL, node, node);
    }

    static void countAccepted(Node from, long callbacks) {
        from.engine().backlog.intake.accept(callbacks);
        for (Node node = from; node != null; node = node.up()) {
            node.accepted += callbacks;
        }
    }

    /**
     * Tries once.
     *
     * @param exact whether to count the places that a runner has freed in its present turn, which slows the runner down
     * @param waiter who is to be listed at a node that is full
     */
    static @Nullable Refusal attempt(Node node, Runnable entry, boolean exact, @Nullable RoomWait waiter) {
        Engine engine = node.engine();
        if (node.isDirect() && !(entry instanceof Task task && task.host() == node)) {
            if (engine.offer(entry)) {
                return null;
            }
            if (node.isDirect()) {
                return byEngine(node);
            }
        }
        boolean placed;
        Mutex lock = node.lock();
        Mutex promising = node.tightestCapacity() == 0 ? engine.promising : null;
        try {
            if (promising != null) {
                promising.lock();
            }
            Refusal refusal = check(node, exact, waiter);
            if (refusal != null) {
                return refusal;
            }
            placed = accept(node, entry);
        } finally {
            if (promising != null) {
                promising.unlock();
            }
            lock.unlock();
        }
        if (placed) {
            engine.callForTurn();
        }
        return null;
    }

    private static @Nullable Refusal check(Node node, boolean exact, @Nullable RoomWait waiter) {
        Refusal closed = checkOpen(node);
        if (closed != null) {
            return closed;
        }
        for (Node bound = node; bound != null; bound = bound.up()) {
            if (bound.queued >= bound.capacity) {

                if (exact) {
                    countExactly(bound, waiter != null);
                }
                if (bound.capacity == 0 ? !Dispatch.canStartAtOnce(node) : bound.queued >= bound.capacity) {
                    if (waiter != null) {
                        waiter.listAt(bound);
                    }
                    return new Refusal(Cause.CAPACITY, bound, node);
                }
            }
        }
        return null;
    }

    private static void countExactly(Node node, boolean recall) {
        Stretch.countClaims(node, recall);
        Takeover takeover = Takeover.of(node);
        if (takeover != null) {
            takeover.sweep();
        }
    }

    /** Returns whether a worker must be called. */
    private static boolean accept(Node node, Runnable entry) {
        node.enqueue(entry);
        boolean placed;
        try {
            placed = Dispatch.run(node);
        } catch (Throwable noRunner) {
            Objects.requireNonNull(node.line).takeBack();
            node.countPending(-1, 0, 0);
            throw noRunner;
        }
        countAccepted(node, 1);
        return placed;
    }
}
