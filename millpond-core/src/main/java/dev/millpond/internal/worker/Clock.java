package dev.millpond.internal.worker;

import dev.millpond.internal.timer.TimerNode;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;

/** The one seam through which a pool reads the time and waits for it. */
public interface Clock {
    /** The monotonic clock, counted from when this class was loaded. */
    Clock SYSTEM = new Clock() {
        private final long origin = System.nanoTime();

        @Override
        public long now() {
            return System.nanoTime() - origin;
        }

        @Override
        public void parkUntil(long time) {
            if (time == TimerNode.NEVER) {
                LockSupport.park(this);
            } else {
                LockSupport.parkNanos(this, time - now());
            }
        }
    };

    /** Returns the time in nanoseconds. It is never negative and never steps back. */
    long now();

    /** Reads the wall clock, which may jump either way. */
    default Instant instant() {
        return Instant.now();
    }

    /** Returns whether many readings in a row give the same time, so that a user can count on two deadlines being equal. */
    default boolean standsStill() {
        return false;
    }

    /** Parks until the time comes, {@link LockSupport#unpark} is called, or for no reason. */
    void parkUntil(long time);

    // The rest is for a clock that must know when its pools have nothing to do, as the Stepper must.

    /** Parks an idle thread, which has nothing to do before its alarm. */
    default void parkUntil(long time, Idler idler) {
        parkUntil(time);
    }

    /** Takes note of a pool before it has any thread. */
    default void attach(Engine engine) {}

    /** Runs all that a platform thread of a pool does. */
    default void follow(Runnable body) {
        body.run();
    }

    /** Takes note of a virtual thread that a group has started. */
    default void followVirtual(Thread thread) {}

    /** A thread's reason to wake. Whoever brings it forward then unparks the thread. */
    interface Idler {
        /** Returns when the thread is to wake, which is 0 if it is wanted at once. */
        long alarm();
    }
}
