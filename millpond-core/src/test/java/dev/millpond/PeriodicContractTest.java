package dev.millpond;

import static dev.millpond.support.Eventually.awaitZero;
import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.support.Gate;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PeriodicContractTest extends ExecutorContract {
    private static final long PERIOD = MILLISECONDS.toNanos(2);

    enum Repeat {
        FIXED_RATE,
        FIXED_DELAY
    }

    @ParameterizedTest
    @EnumSource
    void noRunIsEarly(Repeat repeat) throws Exception {
        long initialDelay = 3 * PERIOD;
        BlockingQueue<Long> starts = new LinkedBlockingQueue<>();
        long armedAt = System.nanoTime();
        Future<?> series = schedule(repeat, () -> starts.add(System.nanoTime()), initialDelay, PERIOD);

        for (int run = 0; run < 5; run++) {
            assertThat(starts.take() - armedAt).isGreaterThanOrEqualTo(initialDelay + run * PERIOD);
        }
        assertThat(series).isNotDone();
    }

    @Test
    void aFixedRateKeepsItsPhaseAndCatchesUpAfterASlowRun() throws Exception {
        Gate gate = gate();
        BlockingQueue<Long> dueTimes = new LinkedBlockingQueue<>();
        var series = new CompletableFuture<ScheduledFuture<?>>();
        long beforeArming = System.nanoTime();
        series.complete(executor.scheduleAtFixedRate(
                () -> {
                    gate.hold();
                    // The clock is read first, so this is never later than the run's due time.
                    dueTimes.add(System.nanoTime() + series.join().getDelay(NANOSECONDS));
                },
                PERIOD,
                PERIOD,
                NANOSECONDS));
        long afterArming = System.nanoTime();
        eventually(() -> assertThat(System.nanoTime() - beforeArming).isGreaterThan(10 * PERIOD));

        gate.open();
        for (int run = 1; run <= 10; run++) {
            assertThat(dueTimes.take() - afterArming)
                    .as("due time of run %d", run)
                    .isLessThanOrEqualTo(run * PERIOD);
        }
    }

    @Test
    void aFixedDelayCountsFromTheEndOfEachRun() throws Exception {
        BlockingQueue<Long> startsAndEnds = new LinkedBlockingQueue<>();
        executor.scheduleWithFixedDelay(
                () -> {
                    startsAndEnds.add(System.nanoTime());
                    LockSupport.parkNanos(2 * PERIOD);
                    startsAndEnds.add(System.nanoTime());
                },
                0,
                PERIOD,
                NANOSECONDS);

        startsAndEnds.take();
        for (int gap = 0; gap < 4; gap++) {
            long end = startsAndEnds.take();
            assertThat(startsAndEnds.take() - end).isGreaterThanOrEqualTo(PERIOD);
        }
    }

    @ParameterizedTest
    @EnumSource
    void runsNeverOverlap(Repeat repeat) throws Exception {
        var running = new AtomicInteger();
        var mostAtOnce = new AtomicInteger();
        var runs = new CountDownLatch(20);
        Runnable slowerThanItsPeriod = () -> {
            mostAtOnce.accumulateAndGet(running.incrementAndGet(), Math::max);
            LockSupport.parkNanos(200_000);
            running.decrementAndGet();
            runs.countDown();
        };
        schedule(repeat, slowerThanItsPeriod, 0, 1);
        awaitZero(runs);
        assertThat(mostAtOnce).hasValue(1);
    }

    @ParameterizedTest
    @EnumSource
    void aSeriesThatIsAlwaysDueLetsOtherWorkThrough(Repeat repeat) throws Exception {
        occupy(executor, subject.parallelism() - 1);
        schedule(repeat, NOTHING, 0, 1_000);
        assertThat(executor.submit(() -> "plain").get()).isEqualTo("plain");
        assertThat(executor.schedule(() -> "delayed", 1, MILLISECONDS).get()).isEqualTo("delayed");
    }

    @ParameterizedTest
    @EnumSource
    void aThrowEndsTheSeriesAndFailsTheFuture(Repeat repeat) throws Exception {
        log.expectRecords();
        var failure = new IllegalStateException();
        var runs = new AtomicInteger();
        Runnable failsOnThirdRun = () -> {
            if (runs.incrementAndGet() == 3) {
                throw failure;
            }
        };
        Future<?> series = schedule(repeat, failsOnThirdRun, 0, PERIOD);

        assertThatThrownBy(series::get)
                .isInstanceOf(ExecutionException.class)
                .cause()
                .isSameAs(failure);
        letSeveralPeriodsPass();
        assertThat(runs).hasValue(3);
        assertThat(series).isDone().isNotCancelled();
    }

    @ParameterizedTest
    @EnumSource
    void aSeriesCanCancelItself(Repeat repeat) throws Exception {
        var runs = new AtomicInteger();
        var series = new CompletableFuture<Future<?>>();
        Runnable stopsOnThirdRun = () -> {
            if (runs.incrementAndGet() == 3) {
                series.join().cancel(false);
            }
        };
        series.complete(schedule(repeat, stopsOnThirdRun, 0, PERIOD));

        assertThatThrownBy(series.get()::get).isInstanceOf(CancellationException.class);
        letSeveralPeriodsPass();
        assertThat(runs).hasValue(3);
    }

    @ParameterizedTest
    @EnumSource
    void aHugePeriodMeansOneRun(Repeat repeat) throws Exception {
        var runs = new AtomicInteger();
        ScheduledFuture<?> series = schedule(repeat, runs::incrementAndGet, -1, Long.MAX_VALUE);

        eventually(() -> assertThat(series.getDelay(DAYS)).isGreaterThan(50 * 365));
        letSeveralPeriodsPass();
        assertThat(runs).hasValue(1);
        assertThat(series.isDone()).isFalse();
    }

    @Test
    void aNegativeInitialDelayOwesNoRuns() {
        var runs = new AtomicInteger();
        ScheduledFuture<?> series = executor.scheduleAtFixedRate(runs::incrementAndGet, -10, 1, HOURS);
        eventually(() -> assertThat(series.getDelay(MINUTES)).isPositive());
        assertThat(runs).hasValue(1);
    }

    private ScheduledFuture<?> schedule(Repeat repeat, Runnable task, long initialNanos, long periodNanos) {
        return switch (repeat) {
            case FIXED_RATE -> executor.scheduleAtFixedRate(task, initialNanos, periodNanos, NANOSECONDS);
            case FIXED_DELAY -> executor.scheduleWithFixedDelay(task, initialNanos, periodNanos, NANOSECONDS);
        };
    }

    private void letSeveralPeriodsPass() throws Exception {
        executor.schedule(NOTHING, 5 * PERIOD, NANOSECONDS).get();
    }
}
