package dev.millpond.internal.timer;

import java.util.concurrent.locks.AbstractQueuedSynchronizer;

/**
 * One wheel with its lock. The lock records no owner, which spares each arming a reference store and the collector's
 * barrier for it. It is not re-entrant.
 */
@SuppressWarnings("serial") // Serializable only by inheritance.
final class Stripe extends AbstractQueuedSynchronizer {
    private static final int BARGE = 0;
    private static final int WAIT_IN_LINE = 1;

    final Wheel wheel = new Wheel();

    boolean closed;

    /** How many more timers may be accepted before asking for room again. */
    int reserved;

    long accepted;
    long cancelled;

    /** The wheel's attention as {@link Timers} last published it. */
    long published = TimerNode.NEVER;

    /** Whether the wheel holds a timer. Written under the lock, and read without it. */
    volatile boolean armed;

    void lock() {
        acquire(BARGE);
    }

    /** Locks after everyone who is waiting, so that a long cascade, done in many steps, cannot shut out arming. */
    void lockInTurn() {
        acquire(WAIT_IN_LINE);
    }

    void unlock() {
        release(0);
    }

    @Override
    protected boolean tryAcquire(int mode) {
        return (mode == BARGE || !hasQueuedPredecessors()) && compareAndSetState(0, 1);
    }

    @Override
    protected boolean tryRelease(int unused) {
        setState(0);
        return true;
    }
}
