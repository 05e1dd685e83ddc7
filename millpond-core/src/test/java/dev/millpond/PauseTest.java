package dev.millpond;

import static dev.millpond.support.Eventually.awaitTermination;
import static dev.millpond.support.Eventually.eventually;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.support.Gate;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class PauseTest extends GroupContract {
    private final AtomicInteger runs = new AtomicInteger();
    private final Runnable counted = runs::incrementAndGet;

    @Test
    void aPausedGroupAcceptsWorkAndStartsNoneUntilItIsResumed() throws Exception {
        group.postAfter(ofSeconds(1), counted);
        group.pause();
        group.pause();
        group.execute(counted);
        group.post(counted);
        group.postEvery(ofSeconds(1), counted);
        group.group("child").build().submit(counted);
        clock.advance(ofSeconds(1));
        eventually(() -> assertThat(group.snapshot().pending()).isEqualTo(5));
        allowStrayStarts();
        assertThat(runs).hasValue(0);
        assertThat(group.isPaused()).isTrue();

        group.resume();
        assertThat(group.isPaused()).isFalse();
        eventually(() -> assertThat(runs).hasValue(5));
    }

    @Test
    void whatRunsFinishesAndWhatWasPendingStaysSo() throws Exception {
        Gate gate = saturate();
        Job<?> pending = group.submit(counted);
        group.pause();
        gate.open();
        eventually(() -> assertThat(group.snapshot().completed()).isEqualTo(subject.parallelism()));
        allowStrayStarts();
        assertThat(runs).hasValue(0);
        assertThat(gate.interrupts()).isZero();

        group.resume();
        pending.get();
    }

    @Test
    void resumingFillsEveryPlace() {
        group.pause();
        Gate gate = gate();
        for (int i = 0; i < subject.parallelism(); i++) {
            group.execute(gate::hold);
        }
        group.resume();
        gate.awaitArrivals(subject.parallelism());
    }

    @Test
    void aPausedChildHoldsUpNobodyElseAndIsNotResumedWithItsParent() throws Exception {
        Group child = group.group("child").build();
        child.pause();
        Job<?> held = child.submit(counted);
        group.pause();
        group.resume();

        assertThat(group.submit(runs::get).get()).isZero();
        assertThat(group.group("sibling").build().submit(runs::get).get()).isZero();
        child.resume();
        held.get();
    }

    @Test
    void timeOutsKeepRunning() {
        Gate gate = gate();
        Job<?> running = group.task(gate::hold).maxRunTime(ofSeconds(1)).submit();
        gate.awaitArrivals(1);
        group.pause();
        Job<?> pending = group.task(counted).maxQueueWait(ofSeconds(1)).submit();
        clock.advance(ofSeconds(2));

        assertThatThrownBy(pending::get).hasCauseInstanceOf(TimeoutException.class);
        assertThatThrownBy(running::get).hasCauseInstanceOf(TimeoutException.class);
        assertThat(runs).hasValue(0);
    }

    @Test
    void shutdownResumesItAndItsChildren() throws Exception {
        Group child = group.group("child").build();
        child.pause();
        child.execute(counted);
        group.pause();
        group.execute(counted);

        finish(group);
        assertThat(runs).hasValue(2);
        assertThat(group.isPaused()).isFalse();
    }

    @Test
    void pausingAfterShutdownCannotHoldUpTermination() throws Exception {
        Gate gate = saturate();
        group.execute(counted);
        group.shutdown();
        group.pause();

        gate.open();
        awaitTermination(group);
        assertThat(runs).hasValue(1);
    }
}
