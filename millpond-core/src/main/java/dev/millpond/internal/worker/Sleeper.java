package dev.millpond.internal.worker;

import static dev.millpond.internal.timer.TimerNode.NEVER;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A pool thread's alarm clock, which any thread may set earlier.
 *
 * <p><b>Invariant.</b> The owner calls {@link #clear}, then looks at the world, then sleeps. Others change the world and
 * then call {@link #wakeBy}. So a change is either seen or moves the alarm. The request lives in the alarm and not in
 * the park permit, which a lock on the way could use up.
 */
final class Sleeper implements Clock.Idler {
    private final Clock clock;
    private final AtomicLong alarm = new AtomicLong();
    private volatile @Nullable Thread owner;

    /** Whether this worker was taken off the idle list to search for work. */
    volatile boolean called;

    /** Whether this worker would retire but for the timers that it keeps. */
    volatile boolean staysForTimers;

    // Links of the SleeperStack, guarded by its owner's lock.
    @Nullable
    Sleeper above;

    @Nullable
    Sleeper below;

    Sleeper(Clock clock) {
        this.clock = clock;
    }

    /** Makes the calling thread the owner. Until its first {@link #clear} there is nothing to wake it for. */
    void adopt() {
        owner = Thread.currentThread();
    }

    void clear() {
        alarm.set(NEVER);
    }

    @Override
    public long alarm() {
        return alarm.get();
    }

    /** Has the owner wake no later than the given time. */
    void wakeBy(long time) {
        if (setEarlier(time)) {
            LockSupport.unpark(owner);
        }
    }

    void wakeNow() {
        wakeBy(0);
    }

    /** Sleeps until {@code lead} nanoseconds before the alarm, which is first brought forward to {@code time}. */
    long sleep(long time, long lead) {
        setEarlier(time);
        while (true) {
            long ringsAt = alarm.get();
            long now = clock.now();
            if (now >= ringsAt - lead) {
                return now;
            }
            // An interrupt means nothing to an idle thread, and would turn parking into spinning.
            Thread.interrupted();
            clock.parkUntil(ringsAt == NEVER ? NEVER : ringsAt - lead, this);
        }
    }

    private boolean setEarlier(long time) {
        for (long current = alarm.get(); time < current; current = alarm.get()) {
            if (alarm.compareAndSet(current, time)) {
                return true;
            }
        }
        return false;
    }
}
