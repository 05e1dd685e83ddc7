package dev.millpond.keyed;

import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.Pool;
import dev.millpond.TunedPools;
import dev.millpond.internal.worker.Clock;
import dev.millpond.keyed.KeyedQueue.Handler;
import dev.millpond.support.Fixture;
import dev.millpond.support.Threads;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tasks that are not due cost no wake-ups. */
class KeyedQueueIdleTest extends Fixture {
    /** A clock that counts parks, and wakes only the threads whose time has come. */
    private static final class CountingClock implements Clock {
        final AtomicInteger parks = new AtomicInteger();
        private final AtomicLong now = new AtomicLong(1);
        private final Map<Thread, Idler> sleepers = new ConcurrentHashMap<>();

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
            parks.incrementAndGet();
            sleepers.put(Thread.currentThread(), () -> Math.min(time, idler.alarm()));
            if (time > now()) {
                LockSupport.park(this);
            }
            sleepers.remove(Thread.currentThread());
        }

        void advance(Duration time) {
            now.addAndGet(time.toNanos());
            sleepers.keySet().stream().filter(thread -> !isAsleep(thread)).forEach(LockSupport::unpark);
        }

        boolean isAsleep(Thread thread) {
            Idler sleeper = sleepers.get(thread);
            return sleeper != null && sleeper.alarm() > now();
        }
    }

    private final CountingClock clock = new CountingClock();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aThousandTasksThatAreDueInAnHourLetThePoolSleepForAMinute(boolean timeOut) {
        Pool pool = build(TunedPools.builder(tuning -> tuning.withClock(clock).withProcessors(1))
                .name("drowsy")
                .threads(2, 2));
        var queue = KeyedQueue.in(pool).timeout(ofHours(timeOut ? 1 : 2)).build(new Handler<Integer, String, String>() {
            @Override
            public String process(Integer key, String value) {
                return value;
            }

            @Override
            public void timedOut(Integer key, String value) {}
        });
        pool.schedule(NOTHING, 1, HOURS);
        List<Ticket<String>> tickets = IntStream.range(0, 1_000)
                .mapToObj(key -> timeOut ? queue.addHeld(key, "") : queue.addHeld(key, "", ofHours(1)))
                .toList();
        List<Thread> threads = Threads.of("drowsy");
        assertThat(threads).isNotEmpty();
        eventually(() -> assertThat(threads).allMatch(clock::isAsleep));

        clock.parks.set(0);
        for (int second = 0; second < 60; second++) {
            clock.advance(ofSeconds(1));
            eventually(() -> assertThat(threads).allMatch(clock::isAsleep));
        }
        assertThat(clock.parks).hasValueLessThan(10);

        assertThat(tickets).noneMatch(Ticket::isDone);
        clock.advance(ofHours(1));
        eventually(() -> assertThat(tickets.stream().allMatch(Ticket::isDone)).isTrue());
    }
}
