package dev.millpond;

import static dev.millpond.support.Eventually.awaitZero;
import static dev.millpond.support.Tasks.NOTHING;
import static dev.millpond.support.Tasks.throwing;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.support.Caller;
import dev.millpond.support.Gate;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CancelContractTest extends ExecutorContract {

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTaskCancelledBeforeItStartsNeverRuns(boolean mayInterrupt) throws Exception {
        Gate gate = saturate();
        var ran = new AtomicBoolean();
        Runnable task = () -> ran.set(true);
        for (Future<?> future : List.of(
                executor.submit(task),
                executor.schedule(task, 5, MILLISECONDS),
                executor.scheduleAtFixedRate(task, 0, 1, MILLISECONDS))) {
            assertThat(future.cancel(mayInterrupt)).isTrue();
            assertCancelled(future);
        }
        gate.open();
        finish(executor);
        assertThat(ran).isFalse();
        assertThat(gate.interrupts()).isZero();
    }

    @Test
    void aRunningTaskCanBeCancelledWithoutAnInterrupt() throws Exception {
        Gate gate = gate();
        Future<String> future = executor.submit(gate::hold, "too late");
        gate.awaitArrivals(1);

        assertThat(future.cancel(false)).isTrue();
        assertCancelled(future);
        assertThat(future.cancel(true)).as("a second cancel").isFalse();
        gate.open();
        finish(executor);
        assertCancelled(future);
        assertThat(gate.interrupts()).isZero();
    }

    @Test
    void cancelInterruptsARunningTaskAndDoesNotWaitForIt() {
        Gate gate = gate();
        Future<?> future = executor.submit(gate::holdThroughInterrupts);
        gate.awaitArrivals(1);
        Caller<?> waiter = Caller.blockedIn(future::get);

        assertThat(future.cancel(true)).isTrue();
        gate.awaitInterrupts(1);
        assertCancelled(future);
        assertThat(waiter.failure()).isInstanceOf(CancellationException.class);
    }

    @Test
    void cancelInterruptsARunOfAPeriodicTask() throws Exception {
        Gate gate = gate();
        Future<?> future = executor.scheduleAtFixedRate(gate::hold, 1, 1, MILLISECONDS);
        gate.awaitArrivals(1);

        assertThat(future.cancel(true)).isTrue();
        gate.awaitInterrupts(1);
        finish(executor);
        assertThat(gate.arrivals()).isOne();
    }

    @Test
    void cancelReleasesTheWaitersOfADistantTask() {
        Future<?> future = executor.schedule(NOTHING, 1, HOURS);
        Caller<?> waiter = Caller.blockedIn(future::get);
        future.cancel(false);
        assertThat(waiter.failure()).isInstanceOf(CancellationException.class);
    }

    @Test
    void aFinishedTaskCannotBeCancelled() throws Exception {
        Future<String> succeeded = executor.submit(() -> "result");
        Future<?> failed = executor.submit(throwing(new IOException()));
        finish(executor);

        assertThat(succeeded.cancel(true)).isFalse();
        assertThat(failed.cancel(true)).isFalse();
        assertThat(succeeded.get()).isEqualTo("result");
        assertThatThrownBy(failed::get).hasCauseInstanceOf(IOException.class);
    }

    @Test
    void theInterruptOfACancelIsNotSeenByTheNextTask() throws Exception {
        occupy(executor, subject.parallelism() - 1);
        var started = new CountDownLatch(1);
        Future<?> cancelled = executor.submit(() -> {
            started.countDown();
            while (!Thread.currentThread().isInterrupted()) {
                LockSupport.park();
            }
        });
        awaitZero(started);
        Future<Boolean> next = executor.submit(Thread::interrupted);

        cancelled.cancel(true);
        assertThat(next.get()).isFalse();
    }

    @Test
    void anInterruptLeftSetIsNotSeenByTheNextTask() throws Exception {
        occupy(executor, subject.parallelism() - 1);
        executor.execute(() -> Thread.currentThread().interrupt());
        assertThat(executor.submit(Thread::interrupted).get()).isFalse();
        executor.submit(() -> Thread.currentThread().interrupt());
        assertThat(executor.schedule(Thread::interrupted, 1, MILLISECONDS).get())
                .isFalse();
    }

    private static void assertCancelled(Future<?> future) {
        assertThat(future).isCancelled().isDone();
        assertThatThrownBy(future::get).isInstanceOf(CancellationException.class);
        assertThatThrownBy(() -> future.get(1, HOURS)).isInstanceOf(CancellationException.class);
    }
}
