package dev.millpond;

import static dev.millpond.support.Tasks.NOTHING;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class ArgumentContractTest extends ExecutorContract {
    private static final List<Callable<String>> ONE_TASK = List.of(() -> "result");

    @Test
    void aNullTaskIsRefused() {
        assertEachThrowsNullPointerException(
                () -> executor.execute(null),
                () -> executor.submit((Runnable) null),
                () -> executor.submit(null, "result"),
                () -> executor.submit((Callable<?>) null),
                () -> executor.schedule((Runnable) null, 1, SECONDS),
                () -> executor.schedule((Callable<?>) null, 1, SECONDS),
                () -> executor.scheduleAtFixedRate(null, 1, 1, SECONDS),
                () -> executor.scheduleWithFixedDelay(null, 1, 1, SECONDS));
    }

    @Test
    void aNullUnitIsRefused() throws Exception {
        Future<?> finished = executor.submit(NOTHING);
        finished.get();
        assertEachThrowsNullPointerException(
                () -> executor.schedule(NOTHING, 0, null),
                () -> executor.schedule(() -> "result", 0, null),
                () -> executor.scheduleAtFixedRate(NOTHING, 1, 1, null),
                () -> executor.scheduleWithFixedDelay(NOTHING, 1, 1, null),
                () -> executor.invokeAll(ONE_TASK, 1, null),
                () -> executor.invokeAny(ONE_TASK, 1, null),
                () -> executor.awaitTermination(1, null),
                () -> finished.get(1, null));
        // A periodic or delayed task left behind by one of these calls would show here.
        assertThat(executor.shutdownNow()).isEmpty();
    }

    @Test
    void aNullCollectionOrElementIsRefused() {
        List<Callable<String>> holdingNull = Collections.singletonList(null);
        assertEachThrowsNullPointerException(
                () -> executor.invokeAll(null),
                () -> executor.invokeAll(null, 1, SECONDS),
                () -> executor.invokeAny(null),
                () -> executor.invokeAny(null, 1, SECONDS),
                () -> executor.invokeAll(holdingNull),
                () -> executor.invokeAll(holdingNull, 1, SECONDS),
                () -> executor.invokeAny(holdingNull),
                () -> executor.invokeAny(holdingNull, 1, SECONDS));
    }

    @Test
    void invokeAnyNeedsATask() {
        assertThatIllegalArgumentException().isThrownBy(() -> executor.invokeAny(List.of()));
        assertThatIllegalArgumentException().isThrownBy(() -> executor.invokeAny(List.of(), 1, SECONDS));
    }

    @Test
    void aPeriodMustBePositive() {
        for (long period : new long[] {0, -1, Long.MIN_VALUE}) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> executor.scheduleAtFixedRate(NOTHING, 1, period, HOURS));
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> executor.scheduleWithFixedDelay(NOTHING, 1, period, HOURS));
        }
        assertThat(executor.shutdownNow()).isEmpty();
    }

    private static void assertEachThrowsNullPointerException(ThrowingCallable... calls) {
        assertThat(calls).allSatisfy(call -> assertThatNullPointerException().isThrownBy(call));
    }
}
