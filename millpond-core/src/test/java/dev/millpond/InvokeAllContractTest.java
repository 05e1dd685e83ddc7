package dev.millpond;

import static dev.millpond.support.Tasks.throwing;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.support.Caller;
import dev.millpond.support.Gate;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InvokeAllContractTest extends ExecutorContract {

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void givesFinishedFuturesInTheOrderOfTheTasks(boolean timed) throws Exception {
        List<Callable<Integer>> tasks = IntStream.range(0, 100)
                .<Callable<Integer>>mapToObj(i -> () -> i)
                .toList();
        List<Future<Integer>> futures = invokeAll(tasks, timed);

        assertThat(futures).hasSameSizeAs(tasks).allMatch(Future::isDone);
        for (int i = 0; i < futures.size(); i++) {
            assertThat(futures.get(i).get()).isEqualTo(i);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void noTasksGiveNoFutures(boolean timed) throws Exception {
        assertThat(invokeAll(List.of(), timed)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void waitsForTheRestAfterAFailure(boolean timed) throws Exception {
        Gate gate = gate();
        var failure = new IOException();
        List<Callable<String>> tasks =
                List.of(Executors.callable(throwing(failure), "never"), Executors.callable(gate::hold, "slow"));
        Caller<List<Future<String>>> caller = Caller.blockedIn(() -> invokeAll(tasks, timed));
        gate.awaitArrivals(1);
        assertThat(caller.isDone()).isFalse();

        gate.open();
        assertThatThrownBy(caller.result().get(0)::get).cause().isSameAs(failure);
        assertThat(caller.result().get(1).get()).isEqualTo("slow");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anInterruptCancelsWhatIsUnfinished(boolean timed) {
        Gate gate = gate();
        Caller<?> caller = Caller.blockedIn(() -> invokeAll(List.of(Executors.callable(gate::hold)), timed));
        gate.awaitArrivals(1);

        caller.interrupt();
        assertThat(caller.failure()).isInstanceOf(InterruptedException.class);
        gate.awaitInterrupts(1);
    }

    @Test
    void aTimeOutCancelsWhatIsUnfinished() throws Exception {
        Gate gate = gate();
        List<Callable<Object>> tasks = Collections.nCopies(subject.parallelism() + 1, Executors.callable(gate::hold));
        long start = System.nanoTime();
        List<Future<Object>> futures = executor.invokeAll(tasks, 20, MILLISECONDS);

        assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(MILLISECONDS.toNanos(20));
        assertThat(futures).hasSameSizeAs(tasks).allMatch(Future::isDone);
        assertThat(futures.get(0)).isCancelled();
        finish(executor);
        assertThat(gate.interrupts()).isEqualTo(gate.arrivals());
    }

    @Test
    void aTimeOutThatHasAlreadyPassedCancelsEverything() throws Exception {
        List<Callable<Object>> tasks = List.of(Executors.callable(gate()::hold));
        for (long timeout : new long[] {0, -1}) {
            assertThat(executor.invokeAll(tasks, timeout, SECONDS)).hasSize(1).allMatch(Future::isCancelled);
        }
    }

    @Test
    void aNullElementLeavesNoEarlierTaskPending() throws Exception {
        Gate gate = saturate();
        var runs = new AtomicInteger();
        List<Callable<Integer>> tasks = Arrays.asList(runs::incrementAndGet, null);
        assertThatNullPointerException().isThrownBy(() -> executor.invokeAll(tasks));

        gate.open();
        finish(executor);
        assertThat(runs).hasValue(0);
    }

    private <T> List<Future<T>> invokeAll(List<Callable<T>> tasks, boolean timed) throws InterruptedException {
        return timed ? executor.invokeAll(tasks, Long.MAX_VALUE, DAYS) : executor.invokeAll(tasks);
    }
}
