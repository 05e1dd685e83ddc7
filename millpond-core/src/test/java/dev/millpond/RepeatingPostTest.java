package dev.millpond;

import static dev.millpond.Cancellation.CANCELLED;
import static dev.millpond.Cancellation.FINISHED;
import static dev.millpond.Cancellation.RUNNING;
import static dev.millpond.support.Eventually.eventually;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Failures;
import dev.millpond.support.Gate;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RepeatingPostTest extends GroupContract {
    private static final Duration PERIOD = ofSeconds(10);

    private final AtomicInteger runs = new AtomicInteger();

    @Test
    void theFirstRunComesAfterOnePeriod() throws Exception {
        group.postEvery(PERIOD, runs::incrementAndGet);
        assertRunsAfter(ofSeconds(9), 0);
        assertRunsAfter(ofSeconds(1), 1);
        assertRunsAfter(PERIOD, 2);
    }

    @Test
    void aDelayMovesTheFirstRun() throws Exception {
        group.task(runs::incrementAndGet).after(ofSeconds(2)).every(PERIOD).post();
        assertRunsAfter(ofSeconds(2), 1);
        assertRunsAfter(ofSeconds(9), 1);
        assertRunsAfter(ofSeconds(1), 2);
    }

    @Test
    void missedTicksAreMergedAndThePhaseIsKept() throws Exception {
        group.postEvery(PERIOD, runs::incrementAndGet);
        assertRunsAfter(ofSeconds(57), 1);
        assertRunsAfter(ofSeconds(2), 1);
        assertRunsAfter(ofSeconds(1), 2);
    }

    @Test
    void aThrowIsReportedAndTheSeriesGoesOn() throws Exception {
        var failure = new IOException();
        group.task(() -> {
                    runs.incrementAndGet();
                    throw failure;
                })
                .name("poll")
                .every(PERIOD)
                .post();
        assertRunsAfter(PERIOD, 1);
        assertRunsAfter(PERIOD, 2);

        var report = new Failures.Failure("poll", failure);
        eventually(() -> assertThat(failures.reported()).containsExactly(report, report));
    }

    @Test
    void aCancelBetweenRunsStopsAllLaterOnes() throws Exception {
        long id = group.postEvery(PERIOD, runs::incrementAndGet);
        assertRunsAfter(PERIOD, 1);

        assertThat(group.cancel(id)).isEqualTo(CANCELLED);
        assertThat(group.cancel(id)).isEqualTo(FINISHED);
        assertNoRunFollows();
    }

    @Test
    void aRunInProgressAtTheCancelIsTheLast() throws Exception {
        Gate gate = gate();
        long id = group.postEvery(PERIOD, () -> {
            runs.incrementAndGet();
            gate.hold();
        });
        clock.advance(PERIOD);
        gate.awaitArrivals(1);

        assertThat(group.cancel(id)).isEqualTo(RUNNING);
        gate.open();
        eventually(() -> assertThat(group.cancel(id)).isEqualTo(FINISHED));
        assertNoRunFollows();
        assertThat(gate.interrupts()).isZero();
    }

    @Test
    void aSeriesCanCancelItselfByItsId() throws Exception {
        var outcome = new CompletableFuture<Cancellation>();
        group.postEvery(PERIOD, () -> {
            runs.incrementAndGet();
            outcome.complete(group.cancel(group.currentCallback().id().orElseThrow()));
        });
        clock.advance(PERIOD);

        assertThat(outcome.get()).isEqualTo(RUNNING);
        assertNoRunFollows();
    }

    /** Moves the clock, and waits until the series has run that often in all and is armed again. */
    private void assertRunsAfter(Duration time, int expected) throws InterruptedException {
        clock.advance(time);
        eventually(() -> {
            assertThat(runs).hasValueGreaterThanOrEqualTo(expected);
            assertThat(group.snapshot().scheduled()).isOne();
        });
        group.drain();
        allowStrayStarts();
        assertThat(runs).hasValue(expected);
    }

    private void assertNoRunFollows() throws InterruptedException {
        group.drain();
        assertThat(group.snapshot().scheduled()).isZero();
        clock.advance(PERIOD.multipliedBy(3));
        allowStrayStarts();
        assertThat(runs).hasValue(1);
    }
}
