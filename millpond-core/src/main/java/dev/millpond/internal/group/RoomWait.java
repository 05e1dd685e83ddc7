package dev.millpond.internal.group;

import dev.millpond.internal.group.Refusal.Cause;
import dev.millpond.internal.lock.Mutex;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One submitter's wait for room.
 *
 * <p><b>Invariant.</b> A submitter lists itself at the full node, recalls that node's runners and counts their claims, under
 * one hold of the lock. A runner claims and then looks for a recall. So a freed place is either seen or wakes the first
 * waiter, who wakes the next when it leaves.
 */
final class RoomWait {
    /** How often to look for a free worker or for room under the pool's limit, neither of which is announced. */
    private static final long POLL_NANOS = 2_000_000;

    private final Node node;
    private final Runnable entry;
    private final long nanos;
    private final long start = System.nanoTime();
    private Node fullNode;
    private @Nullable Node listedAt;

    RoomWait(Node node, Runnable entry, long nanos) {
        this.node = node;
        this.entry = entry;
        this.nanos = nanos;
        this.fullNode = node;
    }

    /** Returns null once the entry is queued, or else the last refusal. The first may be out of date. */
    @Nullable
    Refusal await(Refusal first) throws InterruptedException {
        fullNode = first.at;
        if (node.engine().spins.producers().spinUntil(this, RoomWait::retry, 0, nanos)) {
            return null;
        }
        Node cleared = null;
        try {
            while (true) {
                Refusal refusal = Admission.attempt(node, entry, true, this);
                long left = nanos - (System.nanoTime() - start);
                if (refusal == null || refusal.cause == Cause.SHUT_DOWN || left <= 0) {
                    return refusal;
                }
                if (nanos == Admission.FOR_EVER && refusal.at != cleared) {
                    if (!couldWaitOnItself(refusal.at)) {
                        // Taking the lock for that may have used up a wake-up.
                        cleared = refusal.at;
                        continue;
                    }
                    return refusal.cause == Cause.CAPACITY
                            ? new Refusal(Cause.OWN_CALLBACK, refusal.at, node)
                            : refusal;
                }
                boolean announced = refusal.cause == Cause.CAPACITY && refusal.at.capacity > 0;
                LockSupport.parkNanos(refusal.at, announced ? left : Math.min(left, POLL_NANOS));
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
            }
        } finally {
            leave();
        }
    }

    /** Looks without the lock first, since whoever is making room needs it. */
    private boolean retry() {
        return fullNode.queued < Math.max(1, fullNode.capacity) && Admission.attempt(node, entry, false, null) == null;
    }

    private boolean couldWaitOnItself(Node full) {
        if (node.engine().seats.current() == null) {
            return false;
        }
        Mutex lock = node.lock();
        try {
            return SelfWaits.isInside(full) || SelfWaits.holdsUp(node);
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

    /** The caller holds the lock. */
    void listAt(@Nullable Node full) {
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
