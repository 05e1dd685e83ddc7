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

    /** Takes the lock that is in force, and returns it. */
    Mutex take() {
        TreeLock next = successor;
        if (next == null) {
            if (!tryLock()) {
                contend();
            }
            next = successor;
            if (next == null) {
                return this;
            }
            unlock();
        }
        return next.take();
    }

    /** The caller holds both. */
    void forwardTo(TreeLock next) {
        successor = next;
    }

    private void contend() {
        for (int spins = VirtualThreads.isCurrent() ? 0 : SPINS; spins > 0; spins--) {
            Thread.onSpinWait();
            if (tryLock()) {
                return;
            }
        }
        lock();
    }
}
