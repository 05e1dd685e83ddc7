package dev.millpond.internal.group;

import dev.millpond.internal.lock.Mutex;
import dev.millpond.internal.worker.VirtualThreads;
import org.jspecify.annotations.Nullable;

/** The lock of one tree of groups. When the root takes the tree in, it forwards to the root's for good. */
@SuppressWarnings("serial") // Serializable only by inheritance.
final class TreeLock extends Mutex {
    /** Holds are far shorter than a park. */
    private static final int SPINS = Runtime.getRuntime().availableProcessors() > 1 ? 40 : 0;

    private volatile @Nullable TreeLock successor;

    /** Takes the lock that is in force, and returns it. A virtual thread spins for it only if it is one of the group's own. */
    Mutex take(boolean isRunner) {
        TreeLock next = successor;
        if (next == null) {
            if (!tryLock()) {
                contend(isRunner);
            }
            next = successor;
            if (next == null) {
                return this;
            }
            unlock();
        }
        return next.take(isRunner);
    }

    /** The caller holds both. */
    void forwardTo(TreeLock next) {
        successor = next;
    }

    private void contend(boolean isRunner) {
        for (int spins = isRunner || !VirtualThreads.isCurrent() ? SPINS : 0; spins > 0; spins--) {
            Thread.onSpinWait();
            if (tryLock()) {
                return;
            }
        }
        lock();
    }
}
