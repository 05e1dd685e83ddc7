package dev.millpond;

import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.support.Caller;
import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import dev.millpond.support.ObservedClock;
import dev.millpond.support.Threads;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The pool's clock stands still here while the wall clock runs on, and it leaps while the wall clock hardly moves. */
class MonotonicClockTest extends Fixture {
    private static final Duration NANOSECOND = Duration.ofNanos(1);
    private static final Duration SECOND = Duration.ofSeconds(1);

    private final ObservedClock clock = new ObservedClock();
    private final PoolBuilder builder = Pool.builder().threads(1, 1).tuning(tuning -> tuning.withClock(clock));
    private final BlockingQueue<Integer> ran = new LinkedBlockingQueue<>();

    @ParameterizedTest
    @ValueSource(longs = {2, 1_900_000, 86_400_000_000_001L})
    void aTimerFiresAtItsNanosecondAndNotOneSooner(long delay) throws Exception {
        Job<Long> timer = build(builder).schedule(clock::now, delay, NANOSECONDS);
        long due = clock.now() + delay;

        clock.advance(Duration.ofNanos(delay - 1));
        assertThatThrownBy(() -> timer.get(20, MILLISECONDS)).isInstanceOf(TimeoutException.class);
        assertThat(timer.getDelay(NANOSECONDS)).isOne();
        clock.advance(NANOSECOND);
        assertThat(timer.get()).isEqualTo(due);
    }

    @Test
    void aDelayAndASeriesKeepStepWithIt() throws Exception {
        Pool pool = build(builder);
        var ticks = new AtomicInteger();
        pool.scheduleAtFixedRate(ticks::incrementAndGet, 1, 1, SECONDS);
        Job<?> delayed = pool.schedule(NOTHING, 10, SECONDS);

        for (int second = 1; second <= 10; second++) {
            assertThat(delayed.isDone()).isFalse();
            advanceAndSettle(pool, SECOND);
            assertThat(ticks).hasValue(second);
        }
        assertThat(delayed.isDone()).isTrue();
    }

    @Test
    void aFixedRateThatCatchesUpKeepsItsPlaceAmongOtherTimers() {
        Pool pool = build(builder);
        Gate gate = occupy(pool, 1);
        pool.scheduleAtFixedRate(() -> ran.add(0), 10, 10, SECONDS);
        pool.schedule(() -> ran.add(35), 35, SECONDS);
        pool.schedule(() -> ran.add(45), 45, SECONDS);

        clock.advance(Duration.ofSeconds(60));
        gate.open();
        eventually(() -> assertThat(ran).containsExactly(0, 0, 0, 35, 0, 45, 0, 0));
    }

    @Test
    void timersThatAreAlwaysOverdueTakeTurnsWithSubmissions() {
        Pool pool = build(builder);
        Gate gate = occupy(pool, 1);
        var timerRuns = new AtomicInteger();
        // Each run outlasts the period, so the series never catches up.
        pool.scheduleAtFixedRate(
                () -> clock.advance(SECOND.multipliedBy(timerRuns.incrementAndGet() < 1_000 ? 2 : 0)), 1, 1, SECONDS);
        IntStream.range(0, 20).forEach(i -> pool.execute(() -> ran.add(timerRuns.get())));

        clock.advance(SECOND);
        gate.open();
        eventually(() -> assertThat(ran).hasSize(20));
        assertThat(ran).allMatch(runsBefore -> runsBefore <= 40);
    }

    @Test
    void afterAStallAFixedRateMakesEveryMissedRunAndAFixedDelayMakesOne() {
        Pool pool = build(builder);
        var rateRuns = new AtomicInteger();
        var delayRuns = new AtomicInteger();
        Job<?> rate = pool.scheduleAtFixedRate(rateRuns::incrementAndGet, 1, 1, SECONDS);
        Job<?> delay = pool.scheduleWithFixedDelay(delayRuns::incrementAndGet, 1, 1, SECONDS);

        advanceAndSettle(pool, Duration.ofMillis(30_400));
        assertThat(rateRuns).hasValue(30);
        assertThat(rate.getDelay(MILLISECONDS)).isEqualTo(600);
        assertThat(delayRuns).hasValue(1);
        assertThat(delay.getDelay(MILLISECONDS)).isEqualTo(1_000);
    }

    @Test
    void afterAStallEveryOverdueTimerFiresOnceAndInDueOrder() throws Exception {
        Pool pool = build(builder);
        var random = new SplittableRandom(5);
        List<Long> delays = Stream.generate(() -> 1 + random.nextLong(1L << random.nextInt(55)))
                .limit(5_000)
                .toList();
        for (int i = 0; i < delays.size(); i++) {
            pool.schedule(record(i), delays.get(i), NANOSECONDS);
        }
        clock.advance(Duration.ofDays(365));
        finish(pool);

        // The sort is stable, so equal delays stay in arming order.
        assertThat(List.copyOf(ran))
                .isEqualTo(IntStream.range(0, delays.size())
                        .boxed()
                        .sorted(Comparator.comparing(delays::get))
                        .toList());
    }

    @Test
    void aOneThreadPoolRunsEveryonesEqualDeadlinesInArmingOrder() throws Exception {
        Pool pool = build(builder);
        for (int i = 0; i < 50; i++) {
            Runnable task = record(i);
            // From ever nearer, so that the timers arrive at their one deadline by different ways.
            long delay = 50L - i;
            Caller.start(() -> pool.schedule(task, delay, SECONDS)).result();
            clock.advance(SECOND);
        }
        finish(pool);
        assertThat(List.copyOf(ran)).hasSize(50).isSorted();
    }

    @Test
    void anyPoolQueuesOneThreadsEqualDeadlinesInArmingOrder() {
        Pool pool = build(builder.threads(3, 3));
        occupy(pool, 2);
        for (int i = 0; i < 2_000; i++) {
            pool.schedule(record(i), 1, SECONDS);
        }
        clock.advance(SECOND.multipliedBy(2));
        eventually(() -> assertThat(ran.size()).isEqualTo(2_000));
        assertThat(List.copyOf(ran)).isSorted();
    }

    @Test
    void aWorkerRetiresAfterAMinuteByDefault() throws Exception {
        Pool pool = build(builder.threads(0, 1));
        pool.submit(NOTHING).get();
        clock.awaitAsleep(() -> Threads.workersOf(pool), NANOSECOND);

        advanceAndSettle(pool, Duration.ofSeconds(59));
        assertThat(pool.snapshot().workers()).isOne();
        clock.advance(SECOND);
        eventually(() -> assertThat(Threads.of(pool.name())).isEmpty());
    }

    private Runnable record(int number) {
        return () -> ran.add(number);
    }

    private void advanceAndSettle(Pool pool, Duration duration) {
        clock.advance(duration);
        // Long enough to tell a sleep until the next timer from a short nap between two runs.
        clock.awaitAsleep(() -> Threads.workersOf(pool), Duration.ofMillis(100));
    }
}
