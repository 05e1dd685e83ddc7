package dev.millpond.support;

import static dev.millpond.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.internal.worker.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** A clock that stands still until the test moves it, and that knows until when each thread sleeps. */
public final class ObservedClock implements Clock {
    private final AtomicLong now = new AtomicLong(1);
    private final Map<Thread, Idler> alarms = new ConcurrentHashMap<>();

    @Override
    public long now() {
        return now.get();
    }

    @Override
    public void parkUntil(long time) {
        parkUntil(time, () -> time);
    }

    @Override
    public void parkUntil(long time, Idler idler) {
        // Listed before the time is read, so that an advance either is seen here or unparks this thread.
        // A thread whose alarm has been brought forward stays listed until it gets a processor.
        alarms.put(Thread.currentThread(), () -> Math.min(time, idler.alarm()));
        LockSupport.parkNanos(time - now());
        alarms.remove(Thread.currentThread());
    }

    public void advance(Duration duration) {
        now.addAndGet(duration.toNanos());
        alarms.keySet().forEach(LockSupport::unpark);
    }

    /** Waits until all the threads sleep at once, each for at least the given time. */
    public void awaitAsleep(Supplier<List<Thread>> threads, Duration atLeast) {
        eventually(() -> assertThat(threads.get())
                .isNotEmpty()
                .allSatisfy(thread -> assertThat(alarmOf(thread))
                        .as("the alarm of %s", thread.getName())
                        .isGreaterThanOrEqualTo(now() + atLeast.toNanos())));
    }

    /** Returns 0 for a thread that is awake. One that wakes clears its alarm, so the same sleep must last through the reading. */
    private long alarmOf(Thread thread) {
        Idler sleep = alarms.get(thread);
        long alarm = sleep == null ? 0 : sleep.alarm();
        return alarms.get(thread) == sleep ? alarm : 0;
    }
}
