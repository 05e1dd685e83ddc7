package dev.millpond.internal.lock;

import java.util.concurrent.locks.AbstractQueuedSynchronizer;

/**
 * A lock that records no owner, which spares each use a reference store and the collector's barrier for it. It is not
 * re-entrant.
 */
@SuppressWarnings("serial") // Serializable only by inheritance.
public class Mutex extends AbstractQueuedSynchronizer {
    private static final int BARGE = 0;
    private static final int WAIT_IN_LINE = 1;

    public Mutex() {}

    public final void lock() {
        acquire(BARGE);
    }

    /** Locks after everyone who is waiting, so that a long job, done in many steps, cannot shut them out. */
    public final void lockInTurn() {
        acquire(WAIT_IN_LINE);
    }

    public final boolean tryLock() {
        return compareAndSetState(0, 1);
    }

    public final void unlock() {
        release(0);
    }

    @Override
    protected final boolean tryAcquire(int mode) {
        return (mode == BARGE || !hasQueuedPredecessors()) && tryLock();
    }

    @Override
    protected final boolean tryRelease(int unused) {
        setState(0);
        return true;
    }
}
