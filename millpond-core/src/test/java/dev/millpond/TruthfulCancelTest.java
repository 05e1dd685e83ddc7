package dev.millpond;

import static dev.millpond.Cancellation.CANCELLED;
import static dev.millpond.Cancellation.FINISHED;
import static dev.millpond.Cancellation.RUNNING;
import static dev.millpond.support.Eventually.eventually;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Gate;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TruthfulCancelTest extends GroupContract {
    private final AtomicInteger runs = new AtomicInteger();
    private final Runnable counted = runs::incrementAndGet;

    @ParameterizedTest
    @EnumSource
    void aPendingOrDelayedTaskIsCancelledOnceAndNeverStarts(CancelHandle handle) throws Exception {
        Gate gate = saturate();
        List<CancelHandle.Cancels> tasks = List.of(
                handle.start(group, group.task(counted)),
                handle.start(group, group.task(counted).after(ofSeconds(1))),
                handle.start(group, group.task(counted).after(ofSeconds(3))));
        clock.advance(ofSeconds(2));

        assertThat(tasks).map(CancelHandle.Cancels::cancel).containsOnly(CANCELLED);
        assertThat(tasks).map(CancelHandle.Cancels::cancel).containsOnly(FINISHED);
        clock.advance(ofSeconds(2));
        gate.open();
        finish(group);
        assertThat(runs).hasValue(0);
    }

    @Test
    void everyJobOfTheJdkMethodsCanBeCancelledTruthfully() throws Exception {
        Gate gate = saturate();
        List<Job<?>> jobs = List.of(
                group.submit(counted),
                group.submit(counted, "result"),
                group.submit(runs::incrementAndGet),
                group.schedule(counted, 1, HOURS),
                group.schedule(runs::incrementAndGet, 1, HOURS),
                group.scheduleAtFixedRate(counted, 0, 1, HOURS),
                group.scheduleWithFixedDelay(counted, 1, 1, HOURS));

        assertThat(jobs).map(Job::tryCancel).containsOnly(CANCELLED);
        assertThat(jobs).allMatch(Job::isCancelled);
        gate.open();
        finish(group);
        assertThat(runs).hasValue(0);
    }

    @ParameterizedTest
    @EnumSource
    void aRunningTaskIsLeftToFinishUninterrupted(CancelHandle handle) throws Exception {
        Gate gate = gate();
        CancelHandle.Cancels task = handle.start(group, group.task(gate::hold));
        gate.awaitArrivals(1);

        assertThat(task.cancel()).isEqualTo(RUNNING);
        gate.open();
        finish(group);
        assertThat(task.cancel()).isEqualTo(FINISHED);
        assertThat(gate.interrupts()).isZero();
        assertThat(group.snapshot().completed()).isOne();
    }

    @Test
    void aJobThatWasFoundRunningStillGivesItsResult() throws Exception {
        Gate gate = gate();
        Job<String> job = group.submit(gate::hold, "result");
        gate.awaitArrivals(1);

        assertThat(job.tryCancel()).isEqualTo(RUNNING);
        assertThat(job.isDone()).isFalse();
        gate.open();
        assertThat(job.get()).isEqualTo("result");
    }

    @Test
    void aJobIsRunningForAsLongAsItsCodeIsEvenAfterAJdkCancel() {
        Gate gate = gate();
        Job<?> job = group.submit(gate::holdThroughInterrupts);
        gate.awaitArrivals(1);
        job.cancel(true);

        assertThat(job.tryCancel()).isEqualTo(RUNNING);
        gate.open();
        eventually(() -> assertThat(job.tryCancel()).isEqualTo(FINISHED));
    }

    @Test
    void anIdThatWasNeverGivenOutCountsAsFinished() throws Exception {
        for (long id : new long[] {0, 1, -1, Long.MAX_VALUE, Long.MIN_VALUE}) {
            assertThat(group.cancel(id)).isEqualTo(FINISHED);
            assertThat(group.cancelAndWait(id)).isEqualTo(FINISHED);
        }
    }

    @ParameterizedTest
    @EnumSource
    void inARaceWithTheStartTheOutcomeIsWhatHappened(CancelHandle handle) throws Exception {
        var ran = new AtomicIntegerArray(2_000);
        var outcomes = new Cancellation[ran.length()];
        for (int i = 0; i < outcomes.length; i++) {
            int index = i;
            CancelHandle.Cancels task = handle.start(group, group.task(() -> ran.incrementAndGet(index)));
            // A pause that grows moves the cancel across the moment of the start.
            for (int spin = i % 400; spin > 0; spin--) {
                Thread.onSpinWait();
            }
            outcomes[i] = task.cancel();
            if (outcomes[i] == FINISHED) {
                assertThat(ran.get(i)).as("runs of finished task %d", i).isOne();
            }
        }
        finish(group);
        for (int i = 0; i < outcomes.length; i++) {
            assertThat(ran.get(i))
                    .as("runs of task %d, %s", i, outcomes[i])
                    .isEqualTo(outcomes[i] == CANCELLED ? 0 : 1);
        }
    }
}
