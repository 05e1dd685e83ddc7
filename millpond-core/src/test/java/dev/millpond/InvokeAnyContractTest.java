package dev.millpond;

import static dev.millpond.support.Tasks.NOTHING;
import static dev.millpond.support.Tasks.throwing;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.support.Caller;
import dev.millpond.support.Gate;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InvokeAnyContractTest extends ExecutorContract {

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void passesOverFailuresToTheTaskThatSucceeds(boolean timed) throws Exception {
        Callable<String> failing = Executors.callable(throwing(new IOException()), "never");
        assertThat(invokeAny(List.of(failing, failing, () -> "winner", failing), timed))
                .isEqualTo("winner");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void nullIsAResult(boolean timed) throws Exception {
        assertThat(invokeAny(List.of(Executors.callable(NOTHING)), timed)).isNull();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void failsWhenEveryTaskHas(boolean timed) {
        var first = new IOException();
        var second = new StackOverflowError();
        List<Callable<Object>> tasks =
                List.of(Executors.callable(throwing(first)), Executors.callable(throwing(second)));
        assertThatExceptionOfType(ExecutionException.class)
                .isThrownBy(() -> invokeAny(tasks, timed))
                .havingCause()
                .isIn(first, second);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void cancelsTheLosers(boolean timed) throws Exception {
        Gate winner = gate();
        Gate loser = gate();
        List<Callable<String>> tasks =
                List.of(Executors.callable(winner::hold, "winner"), Executors.callable(loser::hold, "loser"));
        Caller<String> caller = Caller.blockedIn(() -> invokeAny(tasks, timed));
        loser.awaitArrivals(subject.parallelism() > 1 ? 1 : 0);

        winner.open();
        assertThat(caller.result()).isEqualTo("winner");
        finish(executor);
        assertThat(loser.interrupts()).isEqualTo(loser.arrivals());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anInterruptCancelsTheTasks(boolean timed) {
        Gate gate = gate();
        Caller<?> caller = Caller.blockedIn(() -> invokeAny(List.of(Executors.callable(gate::hold)), timed));
        gate.awaitArrivals(1);

        caller.interrupt();
        assertThat(caller.failure()).isInstanceOf(InterruptedException.class);
        gate.awaitInterrupts(1);
    }

    @Test
    void aTimeOutCancelsTheTasks() throws Exception {
        Gate gate = gate();
        List<Callable<Object>> tasks = List.of(Executors.callable(gate::hold));
        long start = System.nanoTime();
        assertThatThrownBy(() -> executor.invokeAny(tasks, 20, MILLISECONDS)).isInstanceOf(TimeoutException.class);

        assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(MILLISECONDS.toNanos(20));
        finish(executor);
        assertThat(gate.interrupts()).isEqualTo(gate.arrivals());
    }

    private <T> T invokeAny(List<Callable<T>> tasks, boolean timed) throws Exception {
        return timed ? executor.invokeAny(tasks, Long.MAX_VALUE, DAYS) : executor.invokeAny(tasks);
    }
}
