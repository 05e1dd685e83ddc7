package dev.millpond;

import static dev.millpond.Cancellation.RUNNING;
import static dev.millpond.support.Eventually.awaitTermination;
import static dev.millpond.support.Eventually.eventually;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.millpond.support.Caller;
import dev.millpond.support.Failures;
import dev.millpond.support.Gate;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AsyncTaskTest extends GroupContract {
    private final CompletableFuture<String> stage = new CompletableFuture<>();

    @Test
    void theJobEndsWithTheStagesResult() throws Exception {
        Job<String> job = startUntilTheStage();
        assertThat(job.isDone()).isFalse();
        stage.complete("later");
        assertThat(job.get()).isEqualTo("later");
    }

    @Test
    void aStageThatHasAlreadyEndedWillDo() throws Exception {
        Callable<CompletionStage<String>> task = () -> CompletableFuture.completedStage("at once");
        assertThat(group.asyncTask(task).submit().get()).isEqualTo("at once");
    }

    @Test
    void theJobFailsWithWhatTheStageOrTheTaskDidAndThePlaceIsFreed() throws Exception {
        group.setLimit(1);
        var failure = new IOException();
        stage.completeExceptionally(failure);
        List<Callable<CompletionStage<String>>> tasks =
                List.of(() -> stage, () -> stage.thenApply(String::trim), () -> {
                    throw failure;
                });
        for (Callable<CompletionStage<String>> task : tasks) {
            assertThatThrownBy(group.asyncTask(task).submit()::get).cause().isSameAs(failure);
        }
        assertThatThrownBy(group.<String>asyncTask(() -> null).submit()::get)
                .hasCauseInstanceOf(NullPointerException.class);
        assertThat(group.submit(() -> "next").get()).isEqualTo("next");
    }

    @Test
    void theFailureOfAPostedOneGoesToTheHandler() {
        var failure = new IOException();
        group.asyncTask(() -> stage).name("fetch").post();
        stage.completeExceptionally(failure);
        assertThat(failures.awaitOnly()).isEqualTo(new Failures.Failure("fetch", failure));
    }

    @Test
    void itKeepsItsPlaceUnderTheLimitUntilTheStageEnds() throws Exception {
        group.setLimit(1);
        startUntilTheStage();
        Job<Boolean> next = group.submit(stage::isDone);
        allowStrayStarts();

        stage.complete("done");
        assertThat(next.get()).isTrue();
    }

    @Test
    void itKeepsItsPlaceUnderAParentsLimitToo() throws Exception {
        group.setLimit(1);
        Gate gate = gate();
        group.group("child")
                .build()
                .asyncTask(() -> {
                    gate.hold();
                    return stage;
                })
                .submit();
        gate.awaitArrivals(1);
        Job<Boolean> next = group.submit(stage::isDone);
        gate.open();
        allowStrayStarts();

        stage.complete("done");
        assertThat(next.get()).isTrue();
    }

    @Test
    void aCancelLeavesTheStageAloneAndThePlaceTaken() throws Exception {
        group.setLimit(1);
        Job<String> job = startUntilTheStage();
        assertThat(job.tryCancel()).isEqualTo(RUNNING);
        assertThat(job.cancel(true)).isTrue();
        assertThat(job.tryCancel()).isEqualTo(RUNNING);
        Job<Boolean> next = group.submit(stage::isDone);
        Caller<Cancellation> waiter = Caller.blockedIn(job::cancelAndWait);
        allowStrayStarts();

        assertThat(stage.complete("too late")).isTrue();
        assertThat(next.get()).isTrue();
        assertThat(waiter.result()).isEqualTo(RUNNING);
        assertThat(job.isCancelled()).isTrue();
    }

    @Test
    void drainsAndTerminationWaitForTheStage() throws Exception {
        Job<String> job = startUntilTheStage();
        assertThat(group.drain(ofMillis(5))).isFalse();
        group.shutdown();
        assertThat(group.awaitTermination(5, MILLISECONDS)).isFalse();

        stage.complete("done");
        awaitTermination(group);
        assertThat(job.get()).isEqualTo("done");
    }

    @Test
    void aDependentOfTheJobMayDrainTheGroup() throws Exception {
        var drained = new CompletableFuture<Boolean>();
        startUntilTheStage().stage().thenRun(() -> {
            try {
                drained.complete(group.drain(ofSeconds(10)));
            } catch (InterruptedException | RuntimeException failure) {
                drained.completeExceptionally(failure);
            }
        });

        stage.complete("done");
        assertThat(drained.get()).isTrue();
    }

    @Test
    void aHandlerThatIsToldOfTheStagesFailureCannotCloseTheGroup() throws Exception {
        var child = new AtomicReference<Group>();
        var refusal = new CompletableFuture<Throwable>();
        child.set(group.group("child")
                .reportJobFailures(true)
                .errorHandler((task, failure) -> refusal.complete(catchThrowable(child.get()::close)))
                .build());
        startUntilTheStage(child.get());

        Caller.start(() -> stage.completeExceptionally(new IOException()));
        assertThat(refusal.get(30, SECONDS)).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void shutdownNowCancelsTheJobAndTheGroupTerminatesWhenTheStageEnds() throws Exception {
        Job<String> job = startUntilTheStage();
        group.shutdownNow();
        assertThat(job.isCancelled()).isTrue();
        assertThat(group.awaitTermination(5, MILLISECONDS)).isFalse();

        assertThat(stage.complete("too late")).isTrue();
        awaitTermination(group);
    }

    @AfterEach
    void endTheStage() {
        stage.complete("the test is over");
    }

    private Job<String> startUntilTheStage() {
        return startUntilTheStage(group);
    }

    /** Returns once the task has given up its stage and the group is waiting for that. */
    private Job<String> startUntilTheStage(Group host) {
        Job<String> job = host.asyncTask(() -> stage).submit();
        eventually(() -> assertThat(stage.getNumberOfDependents()).isPositive());
        return job;
    }
}
