package dev.millpond.internal.wait;

import java.util.concurrent.locks.LockSupport;

/** A thread's wait for {@link Signals}. */
public final class Blocker extends Waiter {
    private final Thread thread = Thread.currentThread();
    private volatile boolean signalled;

    private Blocker() {}

    /** Takes a signal if there is one, and returns whether there was. */
    public static boolean poll(Signals signals) {
        Blocker blocker = new Blocker();
        signals.add(blocker, true);
        return blocker.signalled;
    }

    /** Waits for a signal, and returns whether one came in time. If one races with an interrupt, it is taken and the interrupt stays set. */
    public static boolean await(Signals signals, long nanos) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        long start = System.nanoTime();
        Blocker blocker = new Blocker();
        signals.add(blocker, nanos == 0);
        for (long left = nanos;
                !blocker.signalled && left > 0 && !blocker.thread.isInterrupted();
                left = nanos - (System.nanoTime() - start)) {
            LockSupport.parkNanos(signals, left);
        }
        if (!blocker.signalled) {
            // Once it is off the list, the answer cannot change.
            signals.remove(blocker);
        }
        if (!blocker.signalled && Thread.interrupted()) {
            throw new InterruptedException();
        }
        return blocker.signalled;
    }

    @Override
    protected Answer accept(Object token) {
        signalled = true;
        return thread == Thread.currentThread() ? Answer.TAKEN : Answer.TAKEN_ASLEEP;
    }

    @Override
    protected void wake() {
        LockSupport.unpark(thread);
    }

    @Override
    protected boolean hasEnded() {
        return false;
    }
}
