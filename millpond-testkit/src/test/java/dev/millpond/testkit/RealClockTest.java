package dev.millpond.testkit;

import static dev.millpond.support.Tasks.NOTHING;
import static dev.millpond.testkit.ClockFixture.assertTimedOut;
import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.Group;
import dev.millpond.Job;
import dev.millpond.Pool;
import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import dev.millpond.support.Threads;
import dev.millpond.testkit.Venue.Rules;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** The manual clock rouses the supervisor for time limits. These tests show that on the real one it wakes by itself. */
class RealClockTest extends Fixture {
    private static final Duration SOON = Duration.ofMillis(20);

    @InEveryVenue
    void aQueueWaitEndsWhileEveryWorkerIsBlocked(Venue venue) {
        Group group = open(venue);
        occupy(group, venue.width);

        assertTimesOut(() -> group.task(NOTHING).maxQueueWait(SOON).submit());
    }

    @InEveryVenue
    void aRunIsInterruptedWhileEveryWorkerIsBlocked(Venue venue) {
        Group group = open(venue);
        occupy(group, venue.width - 1);
        Gate gate = gate();

        assertTimesOut(
                () -> group.task(gate::holdThroughInterrupts).maxRunTime(SOON).submit());

        gate.awaitInterrupts(1);
    }

    @InEveryVenue
    void aQueueWaitEndsInAPausedGroupWithNoWorker(Venue venue) {
        Group group = open(venue);
        group.pause();

        assertTimesOut(() -> group.task(NOTHING).maxQueueWait(SOON).submit());
    }

    @Test
    void aNearLimitWakesASupervisorThatSleepsForAFarOne() {
        Group pool = open(Venue.ONE_THREAD_POOL);
        occupy(pool, 1);
        Job<?> far = pool.task(NOTHING).maxQueueWait(ofDays(1)).submit();
        Threads.of("real").forEach(Threads::awaitParked);

        assertTimesOut(() -> pool.task(NOTHING).maxQueueWait(SOON).submit());

        assertThat(far.isDone()).isFalse();
    }

    @Test
    void aTimeOutOvertakesAThousandTasksOnAFullPool() {
        Pool pool = pool(0, 8);
        occupy(pool, 8);
        for (int i = 0; i < 999; i++) {
            pool.execute(NOTHING);
        }

        assertTimesOut(() -> pool.task(NOTHING).maxQueueWait(SOON).submit());

        assertThat(pool.snapshot().completed()).isZero();
    }

    private Group open(Venue venue) {
        return venue.open(Pool.builder().name("real"), Rules.NONE, this::build);
    }

    private static void assertTimesOut(Supplier<Job<?>> submit) {
        long start = System.nanoTime();
        Job<?> job = submit.get();

        assertThatThrownBy(job::get).isInstanceOf(ExecutionException.class);

        assertThat(Duration.ofNanos(System.nanoTime() - start))
                .as("never early")
                .isGreaterThanOrEqualTo(SOON);
        assertTimedOut(job);
    }
}
