package dev.millpond;

import static dev.millpond.support.Eventually.awaitTermination;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.support.Gate;
import dev.millpond.support.Step;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An outer job and the inner one that it runs share a thread, but each gets only its own interrupts. */
class NestedInterruptTest extends SizingFixture {
    private final Pool pool = withOneFreeWorker();
    private final Gate insideInner = gate();
    private final CompletableFuture<Job<String>> inner = new CompletableFuture<>();
    private final CompletableFuture<Boolean> outerWasInterrupted = new CompletableFuture<>();

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void cancellingTheOuterJobLetsTheInnerOneFinishUndisturbed(boolean interrupt) throws Exception {
        Job<?> outer = startBoth();
        assertThat(outer.cancel(interrupt)).isTrue();
        assertThatThrownBy(outer::get).isInstanceOf(CancellationException.class);

        insideInner.open();
        assertThat(inner.get().get()).isEqualTo("undisturbed");
        assertThat(outerWasInterrupted.get()).isEqualTo(interrupt);
        assertThat(pool.submit(Thread::interrupted).get())
                .as("the next task is interrupted")
                .isFalse();
    }

    @Test
    void cancellingTheInnerJobInterruptsOnlyThat() throws Exception {
        Job<?> outer = startBoth();
        assertThat(inner.get().cancel(true)).isTrue();

        insideInner.awaitInterrupts(1);
        assertThatThrownBy(outer::get).hasCauseInstanceOf(CancellationException.class);
        assertThat(outerWasInterrupted.get()).isFalse();
    }

    @Test
    void cancellingBothInterruptsBoth() throws Exception {
        startBoth().cancel(true);
        inner.get().cancel(true);

        insideInner.awaitInterrupts(1);
        assertThat(outerWasInterrupted.get()).isTrue();
    }

    @Test
    void shutdownNowInterruptsBoth() throws Exception {
        startBoth();
        assertThat(pool.shutdownNow()).isEmpty();

        insideInner.awaitInterrupts(1);
        assertThat(outerWasInterrupted.get()).isTrue();
        awaitTermination(pool);
    }

    @Test
    void cancellingTheMiddleOfThreeJobsInterruptsOnlyThat() throws Exception {
        var middle = new CompletableFuture<Job<?>>();
        var middleWasInterrupted = new CompletableFuture<Boolean>();
        submitNoting(outerWasInterrupted, () -> {
            middle.complete(submitNoting(middleWasInterrupted, this::runInner));
            middle.get().get();
        });
        insideInner.awaitArrivals(1);
        middle.get().cancel(true);

        insideInner.open();
        assertThat(inner.get().get()).isEqualTo("undisturbed");
        assertThat(middleWasInterrupted.get()).isTrue();
        assertThat(outerWasInterrupted.get()).isFalse();
    }

    @Test
    void theOuterJobCanBeInterruptedAgainOnceTheInnerOneHasEnded() throws Exception {
        Gate afterwards = gate();
        insideInner.open();
        Job<?> outer = submitNoting(outerWasInterrupted, () -> {
            runInner();
            afterwards.hold();
        });
        afterwards.awaitArrivals(1);

        outer.cancel(true);
        afterwards.awaitInterrupts(1);
    }

    @ParameterizedTest
    @EnumSource
    void anInterruptThatTheInnerJobLeavesBehindIsDropped(NestedWait wait) throws Exception {
        onWorker(pool, () -> {
            String result = wait.on(pool, () -> {
                Thread.currentThread().interrupt();
                return "result";
            });
            assertThat(result).isEqualTo("result");
            assertThat(Thread.interrupted()).isFalse();
        });
    }

    @Test
    void aWaiterThatIsAlreadyInterruptedThrowsAndRunsNothing() throws Exception {
        onWorker(pool, () -> {
            Job<String> job = pool.submit(() -> "result");
            Thread.currentThread().interrupt();
            assertThatThrownBy(job::get).isInstanceOf(InterruptedException.class);
            assertThat(job.isDone()).isFalse();
        });
    }

    @Test
    void aCancelThatRacesWithTheEndOfTheInnerJobNeverInterruptsTheOuter() {
        StressFixture.repeat(random -> {
            var racing = new CompletableFuture<Job<?>>();
            var interrupted = new CompletableFuture<Boolean>();
            var cancelReturned = new CompletableFuture<Void>();
            long innerNanos = random.nextLong(50_000);
            submitNoting(interrupted, () -> {
                racing.complete(pool.submit(() -> StressFixture.spin(innerNanos)));
                try {
                    racing.get().get();
                } finally {
                    cancelReturned.get();
                }
            });
            Future<?> job = racing.get();
            StressFixture.spin(random.nextLong(50_000));
            job.cancel(true);
            cancelReturned.complete(null);
            assertThat(interrupted.get()).isFalse();
        });
    }

    /** Returns the outer job once the inner one is held at its gate. */
    private Job<?> startBoth() {
        Job<?> outer = submitNoting(outerWasInterrupted, this::runInner);
        insideInner.awaitArrivals(1);
        return outer;
    }

    private void runInner() throws InterruptedException, ExecutionException {
        inner.complete(pool.submit(() -> {
            insideInner.hold();
            // Like well-behaved code, it keeps the interrupt that ended its wait.
            if (insideInner.interrupts() > 0) {
                Thread.currentThread().interrupt();
            }
            return Thread.currentThread().isInterrupted() ? "interrupted" : "undisturbed";
        }));
        inner.get().get();
    }

    /** Notes whether the step was interrupted, which shows as either an exception or the thread's status. */
    private Job<?> submitNoting(CompletableFuture<Boolean> interrupted, Step step) {
        return pool.submit(() -> {
            try {
                step.run();
            } catch (InterruptedException e) {
                interrupted.complete(true);
            } finally {
                interrupted.complete(Thread.currentThread().isInterrupted());
            }
            return null;
        });
    }
}
