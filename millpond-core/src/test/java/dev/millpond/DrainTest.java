package dev.millpond;

import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Caller;
import dev.millpond.support.Gate;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the two kinds of drain wait for, and what they leave alone. */
class DrainTest extends ShapeFixture {

    @Test
    void aDrainReturnsOnceRunningAndPendingTasksHaveFinished() throws Exception {
        Gate gate = saturate();
        int[] written = new int[100];
        for (int i = 0; i < written.length; i++) {
            int index = i;
            group.execute(() -> written[index] = 1);
        }
        Caller<Integer> drainer = Caller.blockedIn(() -> {
            group.drain();
            return IntStream.of(written).sum();
        });

        gate.open();
        assertThat(drainer.result()).isEqualTo(written.length);
        assertThat(gate.interrupts()).isZero();
    }

    @Test
    void aDrainedGroupStaysUsableAndCanBeDrainedAgain() throws Exception {
        for (int round = 1; round <= 200; round++) {
            group.execute(runs::incrementAndGet);
            group.drain();
            assertThat(runs).hasValue(round);
        }
        assertThat(group.isShutdown()).isFalse();
    }

    @Test
    void aTimedDrainSaysWhetherItFinished() throws Exception {
        assertThat(group.drain(AMPLE)).as("with nothing to wait for").isTrue();
        Gate gate = occupy(group, 1);
        assertThat(group.drain(Duration.ZERO)).isFalse();
        long start = System.nanoTime();
        assertThat(group.drain(BRIEF)).isFalse();
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(BRIEF);

        Caller<Boolean> drainer = Caller.blockedIn(() -> group.drain(ChronoUnit.FOREVER.getDuration()));
        gate.open();
        assertThat(drainer.result()).isTrue();
    }

    @Test
    void anInterruptEndsADrainAndDisturbsNoTask() throws Exception {
        Gate gate = saturate();
        Job<?> pending = group.submit(NOTHING);
        Caller<?> untimed = Caller.blockedIn(() -> {
            group.drain();
            return null;
        });
        Caller<?> timed = Caller.blockedIn(() -> group.drain(AMPLE));

        for (Caller<?> drainer : List.of(untimed, timed)) {
            drainer.interrupt();
            assertThat(drainer.failure()).isInstanceOf(InterruptedException.class);
        }
        gate.open();
        pending.get();
        assertThat(gate.interrupts()).isZero();
    }

    @Test
    void neitherDrainWaitsForWhatIsNotDueOrDisarmsIt() throws Exception {
        Job<?> delayed = group.schedule(NOTHING, 1, HOURS);
        Job<?> series = group.scheduleAtFixedRate(NOTHING, 1, 1, HOURS);
        long posted = group.postAfter(Duration.ofHours(1), NOTHING);

        group.drain();
        assertThat(group.discardPending()).isEmpty();
        group.drain();

        assertThat(group.snapshot().scheduled()).isEqualTo(3);
        assertThat(List.of(delayed.tryCancel(), series.tryCancel(), group.cancel(posted)))
                .containsOnly(Cancellation.CANCELLED);
    }

    @Test
    void aDrainWaitsForADelayedTaskThatHasComeDue() throws Exception {
        Gate gate = saturate();
        group.schedule(counted("due"), 1, MILLISECONDS);
        awaitPending(1);

        gate.open();
        group.drain();
        assertThat(runs).hasValue(1);
    }

    @Test
    void aDrainWaitsForATaskThatRunsOnAfterItsFutureWasCancelled() throws Exception {
        Gate gate = gate();
        Job<?> job = group.submit(gate::holdThroughInterrupts);
        gate.awaitArrivals(1);
        job.cancel(true);

        assertThat(group.drain(BRIEF)).isFalse();
        gate.open();
        assertThat(group.drain(AMPLE)).isTrue();
    }

    @Test
    void aDrainWaitsForTheStageOfAnAsynchronousTask() throws Exception {
        var stage = new CompletableFuture<String>();
        Job<String> job = group.asyncTask(() -> stage).submit();
        eventually(() -> assertThat(stage.getNumberOfDependents()).isPositive());
        assertThat(group.drain(BRIEF)).isFalse();

        Caller<Boolean> drainer = Caller.blockedIn(() -> group.drain(AMPLE) && job.isDone());
        stage.complete("result");
        assertThat(drainer.result()).isTrue();
    }

    @Test
    void aDrainWaitsForTheGroupsBelow() throws Exception {
        Group grandchild = group.group("child").build().group("grandchild").build();
        Gate gate = occupy(grandchild, 1);
        assertThat(group.drain(BRIEF)).isFalse();

        Caller<Boolean> drainer = Caller.blockedIn(() -> group.drain(AMPLE));
        gate.open();
        assertThat(drainer.result()).isTrue();
    }

    @Test
    void aDrainOfAPausedGroupEndsWhenItsLastPendingTaskIsCancelled() throws Exception {
        group.pause();
        Job<?> pending = group.submit(NOTHING);
        assertThat(group.drain(BRIEF)).isFalse();

        Caller<Boolean> drainer = Caller.blockedIn(() -> group.drain(AMPLE));
        pending.cancel(false);
        assertThat(drainer.result()).isTrue();
    }

    @Test
    void aCancellingDrainHandsBackWhatIsPendingAndLetsTheRestFinish() throws Exception {
        Gate gate = saturate();
        List<Runnable> tasks = List.of(counted("executed"), counted("submitted"), counted("due"), counted("below"));
        group.execute(tasks.get(0));
        Job<?> submitted = group.submit(tasks.get(1));
        Job<?> due = group.schedule(tasks.get(2), 1, MILLISECONDS);
        group.group("child").build().execute(tasks.get(3));
        awaitPending(tasks.size());

        assertThat(tasksOf(group.discardPending())).containsExactlyInAnyOrderElementsOf(tasks);
        assertThat(List.of(submitted, due)).allMatch(Job::isCancelled);
        assertThat(group.drain(BRIEF)).isFalse();

        gate.open();
        group.drain();
        assertThat(gate.interrupts()).isZero();
        assertThat(group.submit(() -> "usable").get()).isEqualTo("usable");
        finish(group);
        assertThat(runs).hasValue(0);
    }

    @Test
    void aCancellingDrainSkipsTheDueRunOfASeriesAndLeavesTheSeriesArmed() throws Exception {
        Gate gate = saturate();
        Job<?> series = group.scheduleAtFixedRate(counted("series"), 0, 1, HOURS);
        awaitPending(1);

        group.discardPending();
        gate.open();
        group.drain();
        assertThat(runs).hasValue(0);
        assertThat(series.isDone()).isFalse();
        assertThat(series.getDelay(MINUTES)).isBetween(50L, 60L);
        assertThat(group.snapshot().scheduled()).isOne();
    }
}
