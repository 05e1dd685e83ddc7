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
    private final Map<Thread, Long> alarms = new ConcurrentHashMap<>();

    @Override
    public long now() {
        return now.get();
    }

    @Override
    public void parkUntil(long time) {
        // Listed before the time is read, so that an advance either is seen here or unparks this thread.
        alarms.put(Thread.currentThread(), time);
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
                .allSatisfy(thread -> assertThat(alarms.get(thread))
                        .as("the alarm of %s", thread.getName())
                        .isGreaterThanOrEqualTo(now() + atLeast.toNanos())));
    }
}
