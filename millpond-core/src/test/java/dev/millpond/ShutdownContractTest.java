package dev.millpond;

import static dev.millpond.support.Eventually.awaitTermination;
import static dev.millpond.support.Tasks.NOTHING;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.support.Caller;
import dev.millpond.support.Gate;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class ShutdownContractTest extends ExecutorContract {

    @Test
    void anOpenExecutorDoesNotTerminate() throws Exception {
        long start = System.nanoTime();
        assertThat(executor.awaitTermination(10, MILLISECONDS)).isFalse();
        assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(MILLISECONDS.toNanos(10));
        assertThat(executor.awaitTermination(Long.MIN_VALUE, DAYS)).isFalse();
        assertThat(executor.isShutdown()).isFalse();
        assertThat(executor.isTerminated()).isFalse();
    }

    @Test
    void anUnusedExecutorTerminatesAndCanBeShutDownAgain() throws Exception {
        finish(executor);
        executor.shutdown();
        assertThat(executor.shutdownNow()).isEmpty();
        assertThat(executor.isShutdown()).isTrue();
        assertThat(executor.isTerminated()).isTrue();
        assertThat(executor.awaitTermination(0, SECONDS)).isTrue();
    }

    @Test
    void everyKindOfNewWorkIsRefusedFromShutdownOn() throws Exception {
        Gate gate = occupy(executor, 1);
        executor.shutdown();
        assertRefusesEverything();
        gate.open();
        awaitTermination(executor);
        assertRefusesEverything();
    }

    @Test
    void shutdownNowRefusesNewWorkToo() {
        executor.shutdownNow();
        assertThat(executor.isShutdown()).isTrue();
        assertRefusesEverything();
    }

    @Test
    void aTaskCanShutDownItsExecutorAndIsThenRefusedItself() throws Exception {
        Future<?> future = executor.submit(() -> {
            executor.shutdown();
            executor.execute(NOTHING);
        });
        assertThatThrownBy(future::get).hasCauseInstanceOf(RejectedExecutionException.class);
        awaitTermination(executor);
    }

    @Test
    void runningAndPendingTasksFinishUndisturbed() throws Exception {
        Gate gate = saturate();
        Future<String> pending = executor.submit(() -> "pending");
        executor.shutdown();

        assertThat(executor.isShutdown()).isTrue();
        assertThat(executor.awaitTermination(5, MILLISECONDS)).isFalse();
        assertThat(executor.isTerminated()).isFalse();
        gate.open();
        awaitTermination(executor);
        assertThat(pending.get(0, SECONDS)).isEqualTo("pending");
        assertThat(gate.interrupts()).isZero();
    }

    @Test
    void aDelayedTaskStillRunsAndNotEarly() throws Exception {
        long start = System.nanoTime();
        Future<Long> delayed = executor.schedule(System::nanoTime, 30, MILLISECONDS);
        finish(executor);
        assertThat(delayed.get(0, SECONDS) - start).isGreaterThanOrEqualTo(MILLISECONDS.toNanos(30));
    }

    @Test
    void periodicTasksAreCancelledWhetherDistantOrDue() throws Exception {
        Gate gate = saturate();
        var runs = new AtomicInteger();
        List<Future<?>> series = List.of(
                executor.scheduleAtFixedRate(runs::incrementAndGet, 1, 1, HOURS),
                executor.scheduleWithFixedDelay(runs::incrementAndGet, 1, 1, HOURS),
                executor.scheduleAtFixedRate(runs::incrementAndGet, 0, 1, HOURS));
        executor.shutdown();

        gate.open();
        awaitTermination(executor);
        assertThat(series).allMatch(Future::isCancelled);
        assertThat(runs).hasValue(0);
    }

    @Test
    void aPeriodicRunInProgressIsTheLast() throws Exception {
        Gate gate = gate();
        Future<?> series = executor.scheduleAtFixedRate(gate::hold, 0, 1, MILLISECONDS);
        gate.awaitArrivals(1);
        executor.shutdown();

        gate.open();
        awaitTermination(executor);
        assertThat(series).isCancelled();
        assertThat(gate.arrivals()).isOne();
        assertThat(gate.interrupts()).isZero();
    }

    @Test
    void aDistantTaskThatWasCancelledDoesNotDelayTermination() throws Exception {
        executor.schedule(NOTHING, 1, HOURS).cancel(false);
        finish(executor);
        assertThat(executor.isTerminated()).isTrue();
    }

    @Test
    void shutdownNowInterruptsWhatRunsAndReturnsWhatNeverStarted() throws Exception {
        Gate gate = saturate();
        var runs = new AtomicInteger();
        List<Object> neverStarted = List.of(
                executor.submit(runs::incrementAndGet),
                executor.schedule(runs::incrementAndGet, 1, NANOSECONDS),
                executor.schedule(runs::incrementAndGet, 1, HOURS),
                executor.scheduleAtFixedRate(runs::incrementAndGet, 1, 1, HOURS));

        assertThat(List.<Object>copyOf(executor.shutdownNow())).containsExactlyInAnyOrderElementsOf(neverStarted);
        awaitTermination(executor);
        assertThat(gate.interrupts()).isEqualTo(subject.parallelism());
        assertThat(runs).hasValue(0);
        assertThat(executor.shutdownNow()).isEmpty();
    }

    @Test
    void shutdownNowCutsShortAnEarlierShutdown() throws Exception {
        Gate gate = occupy(executor, 1);
        executor.schedule(NOTHING, 1, HOURS);
        executor.shutdown();

        assertThat(executor.shutdownNow()).hasSize(1);
        awaitTermination(executor);
        assertThat(gate.interrupts()).isOne();
    }

    @Test
    void terminationWaitsForATaskThatIgnoresItsInterrupt() throws Exception {
        Gate gate = gate();
        Future<String> stubborn = executor.submit(gate::holdThroughInterrupts, "finished");
        gate.awaitArrivals(1);
        executor.shutdownNow();
        gate.awaitInterrupts(1);

        assertThat(executor.awaitTermination(5, MILLISECONDS)).isFalse();
        gate.open();
        awaitTermination(executor);
        assertThat(stubborn.get()).isEqualTo("finished");
    }

    @Test
    void awaitTerminationEndsWithTerminationOrAnInterrupt() throws Exception {
        Callable<Boolean> waiting = () -> executor.awaitTermination(Long.MAX_VALUE, DAYS);
        Caller<Boolean> first = Caller.blockedIn(waiting);
        Caller<Boolean> interrupted = Caller.blockedIn(waiting);
        Caller<Boolean> last = Caller.blockedIn(waiting);

        interrupted.interrupt();
        assertThat(interrupted.failure()).isInstanceOf(InterruptedException.class);
        executor.shutdown();
        assertThat(first.result()).isTrue();
        assertThat(last.result()).isTrue();
    }

    private void assertRefusesEverything() {
        Callable<String> task = () -> "result";
        List<ThrowingCallable> calls = List.of(
                () -> executor.execute(NOTHING),
                () -> executor.submit(NOTHING),
                () -> executor.submit(NOTHING, "result"),
                () -> executor.submit(task),
                () -> executor.schedule(NOTHING, 0, SECONDS),
                () -> executor.schedule(task, 1, HOURS),
                () -> executor.scheduleAtFixedRate(NOTHING, 0, 1, HOURS),
                () -> executor.scheduleWithFixedDelay(NOTHING, 1, 1, HOURS),
                () -> executor.invokeAll(List.of(task)),
                () -> executor.invokeAll(List.of(task), 1, HOURS),
                () -> executor.invokeAny(List.of(task)),
                () -> executor.invokeAny(List.of(task), 1, HOURS));
        assertThat(calls).allSatisfy(call -> assertThatThrownBy(call).isInstanceOf(RejectedExecutionException.class));
    }
}
