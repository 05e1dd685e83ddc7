package dev.millpond;

import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Caller;
import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import dev.millpond.support.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.Delayed;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimerTest extends Fixture {

    @Test
    void noTimerIsEarlyHoweverOftenTheThreadsWakeSpuriously() throws Exception {
        Pool pool = pool(2, 2);
        var random = new SplittableRandom(2);
        List<Job<Long>> lateness = new ArrayList<>();
        for (int i = 0; i < 2_000; i++) {
            long delay = random.nextLong(1, MILLISECONDS.toNanos(150));
            long armedAt = System.nanoTime();
            lateness.add(pool.schedule(() -> System.nanoTime() - armedAt - delay, delay, NANOSECONDS));
        }
        List<Thread> threads = Threads.of(pool.name());
        pool.shutdown();
        while (!pool.awaitTermination(200, MICROSECONDS)) {
            threads.forEach(LockSupport::unpark);
        }
        for (Job<Long> nanos : lateness) {
            assertThat(nanos.get()).isNotNegative();
        }
    }

    @ParameterizedTest
    @CsvSource({"0, 2", "1, 1", "3, 3"})
    void aSoonerTimerFromAnyThreadCutsTheCurrentSleepShort(int min, int max) throws Exception {
        Pool pool = pool(min, max);
        pool.schedule(NOTHING, 1, HOURS);
        Callable<Job<String>> arm = () -> pool.schedule(() -> "sooner", 1, MILLISECONDS);
        for (int i = 0; i < 5; i++) {
            Threads.workersOf(pool).forEach(Threads::awaitParked);
            assertThat(Caller.start(arm).result().get()).isEqualTo("sooner");
            assertThat(pool.submit(arm).get().get()).isEqualTo("sooner");
        }
    }

    @Test
    void closeDoesNotWaitOutTheSleepForACancelledTimer() throws Exception {
        Pool pool = pool(1, 2);
        Job<?> timer = pool.schedule(NOTHING, 1, HOURS);
        Caller<?> closer = Caller.blockedIn(Executors.callable(() -> pool.close()));
        Threads.workersOf(pool).forEach(Threads::awaitParked);
        assertThat(pool.isTerminated()).isFalse();

        timer.cancel(false);
        closer.result();
        assertThat(pool.isTerminated()).isTrue();
    }

    @Test
    void oneThreadsTimersAreQueuedInDueOrderInAnyPool() throws Exception {
        Pool pool = pool(4, 4);
        occupy(pool, 3);
        Gate last = occupy(pool, 1);
        var random = new SplittableRandom(3);
        BlockingQueue<Integer> ran = new LinkedBlockingQueue<>();
        List<Job<?>> timers = new ArrayList<>();
        for (int i = 0; i < 1_000; i++) {
            int index = i;
            timers.add(pool.schedule(() -> ran.add(index), random.nextLong(1, 100_000), MICROSECONDS));
        }
        last.open();

        eventually(() -> assertThat(ran.size()).isEqualTo(timers.size()));
        assertThat(List.copyOf(ran)).map(timers::get).isSortedAccordingTo(Delayed::compareTo);
    }

    /** A structure that is linear in the timers of one slot would not finish within the hang guard. */
    @Test
    @Tag("once")
    void aMillionClusteredTimersCanBeArmedCancelledAndFired() throws Exception {
        int count = 1_000_000;
        Pool pool = build(Pool.builder().threads(2, 2).tuning(tuning -> tuning.withPendingLimit(2L * count)));
        Gate gate = occupy(pool, 2);
        var random = new SplittableRandom(4);
        var fired = new LongAdder();
        Runnable task = fired::increment;
        long cluster = System.nanoTime() + SECONDS.toNanos(1);
        List<Job<?>> timers = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            timers.add(pool.schedule(task, cluster + random.nextInt(1_000_000) - System.nanoTime(), NANOSECONDS));
        }
        for (int i = 0; i < count; i += 2) {
            timers.get(i).cancel(false);
        }
        gate.open();

        finish(pool);
        assertThat(fired.sum()).isEqualTo(count / 2);
    }
}
