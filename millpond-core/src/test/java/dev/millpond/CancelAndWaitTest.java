package dev.millpond;

import static dev.millpond.Cancellation.CANCELLED;
import static dev.millpond.Cancellation.FINISHED;
import static dev.millpond.Cancellation.RUNNING;
import static dev.millpond.support.Tasks.NOTHING;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.millpond.support.Caller;
import dev.millpond.support.Gate;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class CancelAndWaitTest extends GroupContract {

    @ParameterizedTest
    @EnumSource
    void itDoesNotWaitForATaskThatHasNotStarted(CancelHandle handle) throws Exception {
        Gate gate = saturate();
        var ran = new AtomicBoolean();
        CancelHandle.Cancels task = handle.start(group, group.task(() -> ran.set(true)));

        assertThat(task.cancelAndWait()).isEqualTo(CANCELLED);
        assertThat(task.cancelAndWait()).isEqualTo(FINISHED);
        gate.open();
        finish(group);
        assertThat(ran).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"ID, false", "ID, true", "JOB, false", "JOB, true"})
    void itWaitsOutARunAndNoneFollows(CancelHandle handle, boolean repeating) throws Exception {
        Gate gate = gate();
        var finishedRuns = new AtomicInteger();
        TaskBuilder<Void> builder = group.task(() -> {
            gate.hold();
            finishedRuns.incrementAndGet();
        });
        CancelHandle.Cancels task = handle.start(group, repeating ? builder.every(ofSeconds(1)) : builder);
        clock.advance(ofSeconds(1));
        gate.awaitArrivals(1);
        Callable<Integer> cancelThenCount = () -> {
            assertThat(task.cancelAndWait()).isEqualTo(RUNNING);
            return finishedRuns.get();
        };
        List<Caller<Integer>> waiters = List.of(Caller.blockedIn(cancelThenCount), Caller.blockedIn(cancelThenCount));
        clock.advance(ofSeconds(5));

        gate.open();
        for (Caller<Integer> waiter : waiters) {
            assertThat(waiter.result()).isOne();
        }
        clock.advance(ofSeconds(5));
        allowStrayStarts();
        assertThat(gate.arrivals()).isOne();
        assertThat(gate.interrupts()).isZero();
    }

    @Test
    void itWaitsForCodeThatRunsOnAfterAJdkCancel() throws Exception {
        Gate gate = gate();
        Job<?> job = group.submit(gate::hold);
        gate.awaitArrivals(1);
        job.cancel(false);
        Caller<Cancellation> waiter = Caller.blockedIn(job::cancelAndWait);

        assertThat(waiter.isDone()).isFalse();
        gate.open();
        assertThat(waiter.result()).isEqualTo(RUNNING);
    }

    @ParameterizedTest
    @EnumSource
    void anInterruptEndsTheWaitAndLeavesTheTaskAlone(CancelHandle handle) throws Exception {
        Gate gate = gate();
        CancelHandle.Cancels task = handle.start(group, group.task(gate::hold));
        gate.awaitArrivals(1);
        Caller<Cancellation> waiter = Caller.blockedIn(task::cancelAndWait);

        waiter.interrupt();
        assertThat(waiter.failure()).isInstanceOf(InterruptedException.class);
        assertThat(task.cancel()).isEqualTo(RUNNING);
        assertThat(gate.interrupts()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"ID, false", "ID, true", "JOB, false", "JOB, true"})
    void aTaskCannotWaitForItself(CancelHandle handle, boolean repeating) throws Exception {
        var self = new CompletableFuture<CancelHandle.Cancels>();
        var thrown = new CompletableFuture<Throwable>();
        TaskBuilder<?> builder = group.task(() -> thrown.complete(catchThrowable(self.join()::cancelAndWait)));
        self.complete(handle.start(group, repeating ? builder.every(ofSeconds(1)) : builder));
        clock.advance(ofSeconds(1));

        assertThat(thrown.get()).isInstanceOf(IllegalStateException.class);
    }

    @ParameterizedTest
    @EnumSource
    void aTaskCanCancelAndWaitForAnotherOfItsGroup(CancelHandle handle) throws Exception {
        CancelHandle.Cancels other = handle.start(group, group.task(NOTHING).after(ofHours(1)));
        assertThat(group.submit(other::cancelAndWait).get()).isEqualTo(CANCELLED);
    }
}
