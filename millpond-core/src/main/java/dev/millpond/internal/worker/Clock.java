package dev.millpond.internal.worker;

import dev.millpond.internal.timer.TimerNode;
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

    /** Parks until the time comes, {@link LockSupport#unpark} is called, or for no reason. */
    void parkUntil(long time);
}
