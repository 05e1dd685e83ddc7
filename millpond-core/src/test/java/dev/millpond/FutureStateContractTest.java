package dev.millpond;

import static dev.millpond.support.Tasks.NOTHING;
import static dev.millpond.support.Tasks.throwing;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.millpond.support.Gate;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

/** The methods that Java 19 added to {@code Future}, called by reflection because the tests compile for 17. */
@EnabledForJreRange(min = JRE.JAVA_19)
class FutureStateContractTest extends ExecutorContract {

    @Test
    void anUnfinishedTaskIsRunningAndHasNoOutcome() throws Throwable {
        Gate gate = gate();
        Future<?> betweenRuns = executor.scheduleAtFixedRate(NOTHING, 0, 1, HOURS);
        Future<?> started = executor.submit(gate::hold);
        gate.awaitArrivals(1);
        for (Future<?> future : List.of(started, betweenRuns, executor.schedule(NOTHING, 1, HOURS))) {
            assertThat(call("state", future)).hasToString("RUNNING");
            assertThatIllegalStateException().isThrownBy(() -> call("resultNow", future));
            assertThatIllegalStateException().isThrownBy(() -> call("exceptionNow", future));
        }
    }

    @Test
    void aSuccessHasAResultEvenForAnInterruptedThread() throws Throwable {
        Future<String> future = executor.submit(() -> "result");
        future.get();
        Thread.currentThread().interrupt();

        assertThat(call("state", future)).hasToString("SUCCESS");
        assertThat(call("resultNow", future)).isEqualTo("result");
        assertThatIllegalStateException().isThrownBy(() -> call("exceptionNow", future));
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void aFailureHasAnExceptionEvenIfThatIsACancellationException() throws Throwable {
        var failure = new CancellationException();
        Future<?> future = executor.submit(throwing(failure));
        finish(executor);

        assertThat(call("state", future)).hasToString("FAILED");
        assertThat(call("exceptionNow", future)).isSameAs(failure);
        assertThatIllegalStateException().isThrownBy(() -> call("resultNow", future));
    }

    @Test
    void aCancelledTaskHasNoOutcome() throws Throwable {
        Future<?> future = executor.schedule(NOTHING, 1, HOURS);
        future.cancel(false);

        assertThat(call("state", future)).hasToString("CANCELLED");
        assertThatIllegalStateException().isThrownBy(() -> call("resultNow", future));
        assertThatIllegalStateException().isThrownBy(() -> call("exceptionNow", future));
    }

    private static Object call(String method, Future<?> future) throws Throwable {
        try {
            return Future.class.getMethod(method).invoke(future);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }
}
