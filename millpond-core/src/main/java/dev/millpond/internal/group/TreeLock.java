package dev.millpond.internal.group;

import dev.millpond.internal.lock.Mutex;
import dev.millpond.internal.worker.VirtualThreads;
import org.jspecify.annotations.Nullable;

/** The lock of one tree of groups. When the root takes the tree in, it forwards to the root's for good. */
@SuppressWarnings("serial") // Serializable only by inheritance.
final class TreeLock extends Mutex {
    /** Holds are far shorter than a park. */
    private static final int TRIES = 40;

    private static final int OBJECT_TRIES = 6;
    private static final int OBJECT_PAUSES = 128;
    private static final boolean MAY_SPIN = Runtime.getRuntime().availableProcessors() > 1;

    private volatile @Nullable TreeLock successor;

    /** Takes the lock that is in force, and returns it. A virtual thread spins for it only if it is one of the group's own. */
    Mutex take(boolean isRunner) {
        return take(isRunner, false);
    }

    /**
     * Does that, and for an object, backs off if the lock is held. Both sides then want it for every callback, and do better by taking
     * it several times in a row than by passing its cache lines back and forth.
     */
    Mutex take(boolean isRunner, boolean forObject) {
        TreeLock next = successor;
        if (next == null) {
            if (!tryLock()) {
                contend(isRunner, forObject);
            }
            next = successor;
            if (next == null) {
                return this;
            }
            unlock();
        }
        return next.take(isRunner, forObject);
    }

    /** The caller holds both. */
    void forwardTo(TreeLock next) {
        successor = next;
    }

    /** Takes this very lock, which is held. */
    void contend(boolean isRunner, boolean forObject) {
        boolean spins = MAY_SPIN && (isRunner || !VirtualThreads.isCurrent());
        for (int tries = !spins ? 0 : forObject ? OBJECT_TRIES : TRIES; tries > 0; tries--) {
            for (int pauses = forObject ? OBJECT_PAUSES : 1; pauses > 0; pauses--) {
                Thread.onSpinWait();
            }
            if (tryLock()) {
                return;
            }
        }
        lock();
    }
}
