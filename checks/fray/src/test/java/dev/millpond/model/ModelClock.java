package dev.millpond.model;

import dev.millpond.internal.worker.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * A clock that moves only when the scenario moves it. Its parks have no time-out, and moving it wakes only the threads
 * whose time has come, so nothing makes up for a wake-up that the pool has lost.
 */
public final class ModelClock implements Clock {
    private record Park(Thread thread, long until) {}

    /** Needs no lock, since Fray runs one thread at a time and does not switch inside an {@link ArrayList}. */
    private final List<Park> parks = new ArrayList<>();

    private volatile long now = 1;

    @Override
    public long now() {
        return now;
    }

    @Override
    public void parkUntil(long time) {
        Park park = new Park(Thread.currentThread(), time);
        parks.add(park);
        if (now < time) {
            LockSupport.park();
        }
        parks.remove(park);
    }

    /** Returns whether any thread is due to wake within the given time. */
    public boolean hasAlarmWithin(Duration time) {
        long limit = now + time.toNanos();
        return parks.stream().anyMatch(park -> park.until <= limit);
    }

    /** Moves the time on. Only one thread at a time may call this. */
    public void advance(Duration step) {
        long time = now + step.toNanos();
        now = time;
        for (Park park : new ArrayList<>(parks)) {
            if (park.until <= time) {
                LockSupport.unpark(park.thread);
            }
        }
    }
}
