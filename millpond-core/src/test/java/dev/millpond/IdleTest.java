package dev.millpond;

import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import dev.millpond.support.ObservedClock;
import dev.millpond.support.Threads;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IdleTest extends Fixture {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    private static final Duration FOR_GOOD = Duration.ofDays(100 * 365);

    private final ObservedClock clock = new ObservedClock();
    private final PoolBuilder onObservedClock = Pool.builder()
            .threads(2, 4)
            .tuning(tuning -> tuning.withClock(clock).withParallelism(4));

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anIdlePoolNeitherWakesNorUsesProcessorTime(boolean distantTimer) throws Exception {
        Pool pool = pool(3, 3);
        pool.invokeAll(Collections.nCopies(1_000, Executors.callable(NOTHING)));
        pool.schedule(NOTHING, 1, MILLISECONDS).get();
        if (distantTimer) {
            pool.schedule(NOTHING, 1, HOURS);
        }
        awaitStillness(pool, Duration.ofMillis(250));
    }

    @Test
    void withNothingArmedAndTheSurplusRetiredEveryThreadSleepsForGood() throws Exception {
        Pool pool = build(onObservedClock);
        Gate gate = occupy(pool, 4);
        Job<?> timer = pool.schedule(NOTHING, 1, SECONDS);
        gate.open();
        clock.advance(Duration.ofSeconds(2));
        timer.get();
        // The supervisor may look once more, a moment after the timer was due.
        clock.advance(Duration.ofSeconds(1));
        awaitAllAsleep(pool, Duration.ofSeconds(1));

        clock.advance(Duration.ofMinutes(2));
        awaitAllAsleep(pool, FOR_GOOD);
        assertThat(pool.snapshot().workers()).isEqualTo(2);
    }

    @Test
    void withOnlyADistantTimerEveryThreadSleepsMostOfTheWay() {
        Pool pool = build(onObservedClock.threads(2, 2));
        pool.schedule(NOTHING, 1, HOURS);
        awaitAllAsleep(pool, Duration.ofMinutes(30));
    }

    @Test
    void aCancelledTimerCostsAtMostOneMoreWakeUp() {
        Pool pool = build(onObservedClock.threads(2, 2));
        Job<?> timer = pool.scheduleAtFixedRate(NOTHING, 1, 1, HOURS);
        awaitAllAsleep(pool, Duration.ofMinutes(30));
        timer.cancel(false);

        clock.advance(Duration.ofMinutes(61));
        awaitAllAsleep(pool, FOR_GOOD);
    }

    @Test
    void onlyOneOfManyIdleWorkersWaitsForTheNextTimer() {
        Pool pool = pool(8, 8);
        pool.schedule(NOTHING, 1, HOURS);
        eventually(() -> assertThat(Threads.workersOf(pool))
                .map(Thread::getState)
                .filteredOn(state -> state != Thread.State.WAITING)
                .containsExactly(Thread.State.TIMED_WAITING));
    }

    @Test
    void aTaskWakesTheWorkerThatRunsItAndNoOtherThread() throws Exception {
        Pool pool = pool(16, 16);
        Map<String, Activity> before = awaitStillness(pool, Duration.ofMillis(20));
        String runner = pool.submit(() -> Thread.currentThread().getName()).get();
        assertThat(wokenSince(before, pool)).containsExactly(runner);
    }

    @Test
    void aTimerWakesFewThreadsHoweverManyAreIdle() throws Exception {
        Pool pool = pool(16, 16);
        Map<String, Activity> before = awaitStillness(pool, Duration.ofMillis(20));
        pool.schedule(NOTHING, 5, MILLISECONDS).get();
        assertThat(wokenSince(before, pool)).hasSizeBetween(1, 3);
    }

    private void awaitAllAsleep(Pool pool, Duration atLeast) {
        clock.awaitAsleep(() -> Threads.of(pool.name()), atLeast);
    }

    private record Activity(Thread.State state, long parks, long processorNanos) {}

    private static List<String> wokenSince(Map<String, Activity> before, Pool pool) {
        Map<String, Activity> after = awaitStillness(pool, Duration.ofMillis(20));
        return after.keySet().stream()
                .filter(name -> !before.containsKey(name)
                        || before.get(name).parks() != after.get(name).parks())
                .toList();
    }

    /** Waits for a stretch in which no thread of the pool does anything. One that ticks or spins never has one. */
    private static Map<String, Activity> awaitStillness(Pool pool, Duration stretch) {
        Map<String, Activity> still = new HashMap<>();
        eventually(() -> {
            still.clear();
            still.putAll(activityOf(pool));
            assertThat(still.values()).isNotEmpty().noneMatch(activity -> activity.state() == Thread.State.RUNNABLE);
            Thread.sleep(stretch.toMillis());
            assertThat(activityOf(pool)).isEqualTo(still);
        });
        return still;
    }

    private static Map<String, Activity> activityOf(Pool pool) {
        Map<String, Activity> activity = new HashMap<>();
        for (Thread thread : Threads.of(pool.name())) {
            ThreadInfo info = THREADS.getThreadInfo(thread.getId());
            activity.put(
                    thread.getName(),
                    new Activity(
                            info.getThreadState(), info.getWaitedCount(), THREADS.getThreadCpuTime(thread.getId())));
        }
        return activity;
    }
}
