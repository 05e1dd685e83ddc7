package dev.millpond;

import static dev.millpond.support.Eventually.awaitZero;
import static dev.millpond.support.Tasks.NOTHING;
import static dev.millpond.support.Tasks.throwing;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.support.Failures;
import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import dev.millpond.support.Submission;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StageTest extends Fixture {
    private final Pool pool = build(Pool.builder().threads(1, 1).errorHandler(new Failures()));

    @Test
    void endsWithTheResultWhetherAskedForBeforeOrAfter() throws Exception {
        Gate gate = gate();
        CompletableFuture<String> before = stageOf(pool.submit(gate::hold, "result"));
        assertThat(before).isNotDone();
        gate.open();
        assertThat(before.get()).isEqualTo("result");

        Job<Integer> finished = pool.schedule(() -> 20, 1, MILLISECONDS);
        finished.get();
        assertThat(finished.stage().thenApply(n -> n + 1)).isCompletedWithValue(21);
    }

    @ParameterizedTest
    @EnumSource
    void endsWithTheFailureWhetherAskedForBeforeOrAfter(Submission submission) throws Exception {
        var failure = new IOException();
        Gate gate = occupy(pool, 1);
        CompletableFuture<?> before = stageOf(submission.submit(pool, throwing(failure)));
        Job<?> unasked = submission.submit(pool, throwing(failure));
        gate.open();

        assertThatThrownBy(before::get)
                .isInstanceOf(ExecutionException.class)
                .cause()
                .isSameAs(failure);
        assertThatThrownBy(unasked::get).isInstanceOf(ExecutionException.class);
        assertThatThrownBy(stageOf(unasked)::get)
                .isInstanceOf(ExecutionException.class)
                .cause()
                .isSameAs(failure);
    }

    @ParameterizedTest
    @EnumSource
    void endsWhenTheJobIsCancelledOrDiscarded(Submission submission) {
        occupy(pool, 1);
        Job<?> cancelled = submission.submit(pool, NOTHING);
        CompletableFuture<?> ofCancelled = stageOf(cancelled);
        CompletableFuture<?> ofDiscarded = stageOf(submission.submit(pool, NOTHING));
        Job<?> unasked = submission.submit(pool, NOTHING);

        cancelled.cancel(false);
        assertThat(ofCancelled).isCancelled();
        pool.shutdownNow();
        assertThat(ofDiscarded).isCancelled();
        assertThat(stageOf(unasked)).isCancelled();
    }

    @Test
    void theStageOfASeriesStaysOpenBetweenRunsAndEndsAtShutdown() throws Exception {
        var runs = new CountDownLatch(3);
        CompletableFuture<?> stage = stageOf(pool.scheduleAtFixedRate(runs::countDown, 0, 1, MILLISECONDS));
        awaitZero(runs);
        assertThat(stage).isNotDone();

        finish(pool);
        assertThat(stage).isCancelled();
    }

    @ParameterizedTest
    @EnumSource
    void cancellingTheStageCancelsTheTask(Submission submission) throws Exception {
        Gate gate = occupy(pool, 1);
        var ran = new AtomicBoolean();
        Job<?> job = submission.submit(pool, () -> ran.set(true));

        assertThat(stageOf(job).cancel(false)).isTrue();
        assertThat(job.isCancelled()).isTrue();
        gate.open();
        finish(pool);
        assertThat(ran).isFalse();
    }

    @Test
    void cancellingTheStageCanInterruptTheTask() {
        Gate gate = gate();
        Job<?> job = pool.submit(gate::hold);
        gate.awaitArrivals(1);

        assertThat(stageOf(job).cancel(true)).isTrue();
        gate.awaitInterrupts(1);
    }

    @Test
    void aDependentThatThrowsHarmsNeitherTheJobNorTheWorker() throws Exception {
        Gate gate = gate();
        Job<String> job = pool.submit(gate::hold, "result");
        CompletableFuture<?> dependent =
                job.stage().thenRun(throwing(new StackOverflowError())).toCompletableFuture();
        gate.open();

        assertThatThrownBy(dependent::get).hasCauseInstanceOf(StackOverflowError.class);
        assertThat(job.get()).isEqualTo("result");
        assertThat(pool.submit(() -> "next").get()).isEqualTo("next");
    }

    @Test
    void theFuturesOfInvokeAllHaveStagesToo() throws Exception {
        Future<String> future =
                pool.invokeAll(List.<Callable<String>>of(() -> "result")).get(0);
        assertThat(stageOf((Job<String>) future).get()).isEqualTo("result");

        Future<Object> tooLate = pool.invokeAll(List.of(Executors.callable(gate()::hold)), 0, SECONDS)
                .get(0);
        assertThat(stageOf((Job<Object>) tooLate)).isCancelled();
    }

    private static <T> CompletableFuture<T> stageOf(Job<T> job) {
        return job.stage().toCompletableFuture();
    }
}
