package dev.millpond.internal.group;

import dev.millpond.internal.group.Refusal.Cause;
import dev.millpond.internal.lock.Mutex;
import dev.millpond.internal.task.Task;
import dev.millpond.internal.worker.Engine;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Accepts a task into a group, refuses it, or has its submitter wait for room.
 *
 * <p><b>Invariant.</b> A submitter lists itself at the full node, recalls that node's runners and counts their claims, under
 * one hold of the lock. A runner claims and then looks for a recall. So a freed place is either seen or wakes the first
 * waiter, who wakes the next when it leaves.
 */
public final class Admission {
    /** The patience that never runs out. */
    public static final long FOR_EVER = Long.MAX_VALUE;

    /** How often to look for a free worker or for room under the pool's limit, neither of which is announced. */
    private static final long POLL_NANOS = 2_000_000;

    private final Node node;
    private final Runnable entry;
    private @Nullable Refusal refusal;
    private @Nullable Node listedAt;

    private Admission(Node node, Runnable entry) {
        this.node = node;
        this.entry = entry;
    }

    /** Queues an entry, or returns why not. */
    public static @Nullable Refusal offer(Node node, Runnable entry) {
        return counted(node, attempt(node, entry, null));
    }

    /** Queues an entry as soon as there is room, or returns why not once the time is up or waiting is of no use. */
    public static @Nullable Refusal offer(Node node, Runnable entry, long nanos) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        Refusal refusal = attempt(node, entry, null);
        if (refusal == null || refusal.cause == Cause.SHUT_DOWN || nanos <= 0) {
            return counted(node, refusal);
        }
        return counted(node, new Admission(node, entry).await(refusal, nanos));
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

    static void countAccepted(Node from) {
        from.engine().backlog.intake.accept();
        for (Node node = from; node != null; node = node.up()) {
            node.accepted++;
        }
    }

    private static @Nullable Refusal attempt(Node node, Runnable entry, @Nullable Admission waiter) {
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
        try {
            Refusal refusal = check(node, waiter);
            if (refusal != null) {
                return refusal;
            }
            placed = accept(node, entry);
        } finally {
            lock.unlock();
        }
        if (placed) {
            engine.callForTurn();
        }
        return null;
    }

    private static @Nullable Refusal check(Node node, @Nullable Admission waiter) {
        Refusal closed = checkOpen(node);
        if (closed != null) {
            return closed;
        }
        for (Node bound = node; bound != null; bound = bound.up()) {
            if (bound.queued >= bound.capacity) {
                if (waiter != null) {
                    waiter.listAt(bound);
                    bound.recall();
                }
                bound.settle();
                Takeover takeover = Takeover.of(bound);
                if (takeover != null) {
                    takeover.sweep();
                }
                if (bound.capacity == 0 ? !Dispatch.canStartAtOnce(node) : bound.queued >= bound.capacity) {
                    return new Refusal(Cause.CAPACITY, bound, node);
                }
            }
        }
        return null;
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
        countAccepted(node);
        return placed;
    }

    private @Nullable Refusal await(Refusal first, long nanos) throws InterruptedException {
        long start = System.nanoTime();
        if (nanos == FOR_EVER && couldWaitOnItself(first)) {
            return new Refusal(first.cause == Cause.CAPACITY ? Cause.OWN_CALLBACK : first.cause, first.at, node);
        }
        refusal = first;
        if (node.engine().spins.producers().spinUntil(this, Admission::retry, first.at.capacity, nanos)) {
            return refusal;
        }
        try {
            while (true) {
                Refusal latest = attempt(node, entry, this);
                long left = nanos == FOR_EVER ? FOR_EVER : nanos - (System.nanoTime() - start);
                if (latest == null || latest.cause == Cause.SHUT_DOWN || left <= 0) {
                    return latest;
                }
                if (nanos == FOR_EVER && couldWaitOnItself(latest)) {
                    return latest;
                }
                boolean announced = latest.cause == Cause.CAPACITY && latest.at.capacity > 0;
                LockSupport.parkNanos(latest.at, announced ? left : Math.min(left, POLL_NANOS));
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
            }
        } finally {
            leave();
        }
    }

    private boolean retry() {
        refusal = attempt(node, entry, null);
        return refusal == null || refusal.cause == Cause.SHUT_DOWN;
    }

    private boolean couldWaitOnItself(Refusal full) {
        if (node.engine().seats.current() == null) {
            return false;
        }
        Mutex lock = node.lock();
        try {
            return SelfWaits.isInside(full.at) || SelfWaits.holdsUp(node);
        } finally {
            lock.unlock();
        }
    }

    private void leave() {
        if (listedAt != null) {
            Mutex lock = node.lock();
            try {
                listAt(null);
            } finally {
                lock.unlock();
            }
        }
    }

    private void listAt(@Nullable Node full) {
        Node before = listedAt;
        if (before == full) {
            return;
        }
        listedAt = null;
        if (before != null) {
            before.awaitingRoom = Waiters.without(before.awaitingRoom);
            Waiters.wakeFirst(before.awaitingRoom);
        }
        if (full != null) {
            full.awaitingRoom = Waiters.with(full.awaitingRoom);
            listedAt = full;
        }
    }
}
