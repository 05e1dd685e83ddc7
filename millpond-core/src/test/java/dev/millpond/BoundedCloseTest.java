package dev.millpond;

import static dev.millpond.support.Eventually.awaitTermination;
import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static dev.millpond.support.Tasks.named;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.support.Caller;
import dev.millpond.support.Gate;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;

/** What a close with a grace period runs, drops, interrupts and reports. */
class BoundedCloseTest extends ShapeFixture {

    @Test
    void withNothingToWaitForItReturnsACleanReportAndMayBeRepeated() {
        assertThat(group.close(AMPLE).isClean()).isTrue();
        assertThat(group.isTerminated()).isTrue();
        assertThat(group.close(AMPLE).isClean()).isTrue();
    }

    @Test
    void withinTheGraceItRunsWhatIsPendingOrFallsDueAndReturnsAsSoonAsNothingRemains() throws Exception {
        Gate gate = saturate();
        group.execute(counted("executed"));
        group.post(counted("posted"));
        group.schedule(counted("delayed"), 20, MILLISECONDS);
        group.group("child").build().execute(counted("below"));
        Caller<CloseReport> closer = closingIn(() -> group.close(AMPLE));

        gate.open();
        assertThat(closer.result().isClean()).isTrue();
        assertThat(runs).hasValue(4);
        assertThat(gate.interrupts()).isZero();
        assertThat(group.isTerminated()).isTrue();
    }

    @Test
    void itAtOnceCancelsSeriesAndWhatFallsDueAfterTheGraceAndRefusesMore() throws Exception {
        Gate gate = occupy(group, 1);
        List<Runnable> tasks = List.of(counted("tonight"), counted("series"), counted("posted"), counted("below"));
        List<Job<?>> jobs = List.of(
                group.schedule(tasks.get(0), 12, HOURS),
                group.scheduleAtFixedRate(tasks.get(1), 10, 10, MINUTES),
                group.group("child").build().schedule(tasks.get(3), 12, HOURS));
        group.postEvery(Duration.ofMinutes(10), tasks.get(2));
        Caller<CloseReport> closer = closingIn(() -> group.close(AMPLE));

        eventually(() -> assertThat(jobs).allMatch(Job::isCancelled));
        assertThatThrownBy(() -> group.post(NOTHING)).isInstanceOf(RejectedExecutionException.class);
        assertThat(closer.isDone()).isFalse();

        gate.open();
        CloseReport report = closer.result();
        assertThat(tasksOf(report.discarded())).containsExactlyInAnyOrderElementsOf(tasks);
        assertThat(report.running()).isEmpty();
        assertThat(report.isClean()).isFalse();
        assertThat(gate.interrupts()).isZero();
        assertThat(runs).hasValue(0);
    }

    @Test
    void whenTheGraceRunsOutItDiscardsInterruptsAndStopsWaiting() throws Exception {
        Gate gate = gate();
        for (int i = 0; i < shape.width; i++) {
            group.execute(gate::holdThroughInterrupts);
        }
        gate.awaitArrivals(shape.width);
        List<Runnable> tasks = List.of(counted("executed"), counted("submitted"));
        group.execute(tasks.get(0));
        Job<?> submitted = group.submit(tasks.get(1));

        long start = System.nanoTime();
        CloseReport report = group.close(BRIEF);
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(BRIEF);
        assertThat(tasksOf(report.discarded())).containsExactlyInAnyOrderElementsOf(tasks);
        assertThat(submitted.isCancelled()).isTrue();
        assertThat(report.running()).hasSize(shape.width);
        gate.awaitInterrupts(shape.width);
        assertThat(group.isTerminated()).isFalse();

        gate.open();
        awaitTermination(group);
        assertThat(runs).hasValue(0);
    }

    @Test
    void theReportGivesTheNameAndStackOfWhatStillRuns() {
        Gate gate = gate();
        Runnable stubborn = gate::holdThroughInterrupts;
        long id = group.task(stubborn).name("export").post();
        gate.awaitArrivals(1);

        CloseReport report = group.close(Duration.ZERO);
        assertThat(report.isClean()).isFalse();
        assertThat(report.running()).singleElement().satisfies(running -> {
            assertThat(running.group()).isEqualTo(group.name());
            assertThat(running.name()).isEqualTo("export");
            assertThat(running.id()).hasValue(id);
            assertThat(running.task()).isSameAs(stubborn);
            assertThat(running.stack()).map(StackTraceElement::getMethodName).contains("holdThroughInterrupts");
        });
    }

    @Test
    void aRunningTaskWithoutANameIsReportedUnderItsToString() {
        Gate gate = gate();
        group.execute(named("export", gate::holdThroughInterrupts));
        gate.awaitArrivals(1);

        assertThat(group.close(Duration.ZERO).running()).map(TaskInfo::name).containsExactly("export");
    }

    @Test
    void aTaskThatRunsOnAfterItsFutureWasCancelledIsStillReportedAsItWasGiven() {
        Gate gate = gate();
        Runnable stubborn = named("export", gate::holdThroughInterrupts);
        Job<?> job = group.submit(stubborn);
        gate.awaitArrivals(1);
        job.cancel(true);

        assertThat(tasksOf(group.close(Duration.ZERO).running())).containsExactly(stubborn);
    }

    @Test
    void theReportNamesAnAsynchronousTaskThatIsStillInFlight() {
        var stage = new CompletableFuture<String>();
        group.asyncTask(() -> stage).name("upload").submit();
        eventually(() -> assertThat(stage.getNumberOfDependents()).isPositive());
        try {
            assertThat(group.close(BRIEF).running()).map(TaskInfo::name).containsExactly("upload");
            assertThat(stage).as("the user's stage").isNotDone();
        } finally {
            stage.complete("late");
        }
    }

    @Test
    void anInterruptEndsTheGraceEarlyAndStaysSet() throws Exception {
        Gate gate = gate();
        group.execute(gate::holdThroughInterrupts);
        gate.awaitArrivals(1);
        Caller<Boolean> closer = closingIn(() -> {
            assertThat(group.close(AMPLE).running()).hasSize(1);
            return Thread.interrupted();
        });

        closer.interrupt();
        assertThat(closer.result()).as("still interrupted").isTrue();
        gate.awaitInterrupts(1);
    }

    @Test
    void aPausedGroupRunsWhatItHolds() {
        group.pause();
        group.execute(counted("held"));

        assertThat(group.close(AMPLE).isClean()).isTrue();
        assertThat(runs).hasValue(1);
    }

    @Test
    void aGraceWithoutEndCancelsNoDelayedTask() {
        group.schedule(counted("delayed"), 20, MILLISECONDS);

        assertThat(group.close(ChronoUnit.FOREVER.getDuration()).isClean()).isTrue();
        assertThat(runs).hasValue(1);
    }

    @Test
    void aSeriesThatIsRunningEndsWithThatRun() throws Exception {
        Gate gate = gate();
        Job<?> series = group.scheduleAtFixedRate(gate::hold, 0, 1, MILLISECONDS);
        gate.awaitArrivals(1);
        Caller<CloseReport> closer = closingIn(() -> group.close(AMPLE));

        gate.open();
        assertThat(closer.result().running()).isEmpty();
        assertThat(series.isCancelled()).isTrue();
        assertThat(gate.arrivals()).isOne();
        assertThat(gate.interrupts()).isZero();
    }
}
