package dev.millpond.internal.wait;

import dev.millpond.internal.lock.Mutex;
import dev.millpond.internal.queue.Chain;
import org.jspecify.annotations.Nullable;

/**
 * A count of signals and the waits for them, first come first served. An event is a count of at most one, which a manual-reset event
 * never uses up.
 *
 * <p><b>Invariant.</b> When the lock is released there is no signal or no waiter. A signal is used up only if its waiter accepts
 * it, which a wait that has ended does not.
 */
public class Signals implements Target {
    private static final Object SIGNAL = new Object();

    private final Mutex lock = new Mutex();
    private final Chain<Waiter> waiters = new Chain<>();
    private final int most;
    private final boolean isEvent;
    private final boolean usedUp;
    private long count;

    protected Signals(int count, int most, boolean isEvent, boolean usedUp) {
        this.count = count;
        this.most = most;
        this.isEvent = isEvent;
        this.usedUp = usedUp;
    }

    public static Signals event(boolean set, boolean autoReset) {
        return new Signals(set ? 1 : 0, 1, true, autoReset);
    }

    public static Signals permits(int count, int most) {
        return new Signals(count, most, false, true);
    }

    /** Takes the lock, since a callback may start before the signal that it took has been counted. */
    public final long count() {
        lock.lock();
        try {
            return count;
        } finally {
            lock.unlock();
        }
    }

    /** Adds signals, and returns false, with nothing changed, if that would pass the most permits. */
    public final boolean release(int signals) {
        return release(signals, false);
    }

    /** A permit that comes back is kept even if others have filled its place, or it would be lost. */
    @Override
    public final void giveBack(Object token) {
        if (usedUp) {
            var unused = release(1, true);
        }
    }

    private boolean release(int signals, boolean regardless) {
        Waiter toWake = null;
        lock.lock();
        try {
            long raised = isEvent ? 1 : count + signals;
            if (raised > most && !regardless) {
                return false;
            }
            count = raised;
            for (Waiter waiter = waiters.first(); waiter != null && count > 0; waiter = waiters.first()) {
                if (offerTo(waiter)) {
                    wake(toWake);
                    toWake = waiter;
                }
                if (count > 0 || !waiter.mayLinger() || waiters.last() != waiter) {
                    waiters.remove(waiter);
                }
            }
            return true;
        } finally {

            lock.unlock();
            // The last is woken without the lock, which it may want at once.
            wake(toWake);
        }
    }

    /** Returns whether the waiter must be woken. */
    private boolean offerTo(Waiter waiter) {
        Waiter.Answer answer = waiter.accept(SIGNAL);
        count -= answer != Waiter.Answer.DECLINED && usedUp ? 1 : 0;
        return answer == Waiter.Answer.TAKEN_ASLEEP;
    }

    private static void wake(@Nullable Waiter waiter) {
        if (waiter != null) {
            waiter.wake();
        }
    }

    public final void clear() {
        lock.lock();
        count = 0;
        lock.unlock();
    }

    @Override
    public void add(Waiter waiter, boolean once) {
        boolean mustWake = false;
        lock.lock();
        try {
            Waiter last = waiters.last();
            if (count > 0) {
                mustWake = offerTo(waiter);
            } else if (!once && !waiter.hasEnded() && last != waiter) {
                // One that lingers must not be ahead of this when it waits again.
                if (last != null && last.hasEnded()) {
                    waiters.remove(last);
                }
                waiters.remove(waiter);
                waiters.add(waiter);
            }
        } finally {
            lock.unlock();
        }
        if (mustWake) {
            waiter.wake();
        }
    }

    @Override
    public final void remove(Waiter waiter) {
        lock.lock();
        waiters.remove(waiter);
        lock.unlock();
    }
}
