package dev.millpond;

import static dev.millpond.model.Threads.race;
import static dev.millpond.model.Threads.settle;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.model.SwitchPoints;
import java.io.IOException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** A job ends once, everyone who watches it learns the same outcome, and its interrupt stays with it. */
class JobStateCheck {
    private static final String CANCELLED = "cancelled";

    @Test
    void returnAgainstCancelGetAndStage() {
        exploreEnding(() -> "value", "value");
    }

    @Test
    void failureAgainstCancelGetAndStage() {
        exploreEnding(
                () -> {
                    throw new IOException("failure");
                },
                "failure");
    }

    private static void exploreEnding(Callable<String> ending, String uncancelled) {
        Rig.explore(1, 1, (rig, pool) -> {
            Probe start = new Probe();
            Job<String> job = pool.submit(() -> {
                start.run();
                SwitchPoints.reach();
                return ending.call();
            });
            AtomicBoolean cancelled = new AtomicBoolean();
            Queue<String> seen = new ConcurrentLinkedQueue<>();
            start.awaitStart();
            race(
                    () -> cancelled.set(job.cancel(true)),
                    () -> seen.add(outcomeOf(job)),
                    () -> seen.add(outcomeOf(job.stage().toCompletableFuture())));
            seen.add(outcomeOf(job));
            assertThat(seen).as("outcomes seen").containsOnly(cancelled.get() ? CANCELLED : uncancelled);
        });
    }

    @Test
    void startAgainstTwoCancels() {
        Rig.explore(1, 1, (rig, pool) -> {
            Probe task = rig.blocker();
            Job<?> job = pool.submit(task);
            CompletableFuture<?> stage = job.stage().toCompletableFuture();
            AtomicInteger winners = new AtomicInteger();
            race(() -> winners.addAndGet(job.cancel(true) ? 1 : 0), () -> winners.addAndGet(job.cancel(true) ? 1 : 0));
            settle();
            assertThat(winners).as("cancels that succeeded").hasValue(1);
            assertThat(stage).isCancelled();
            assertThat(task.runs()).as("starts").isEqualTo(task.wasInterrupted() ? 1 : 0);
        });
    }

    @Test
    void interruptDoesNotReachTheNextTask() {
        Rig.explore(1, 1, (rig, pool) -> {
            Probe task = new Probe();
            Probe next = rig.blocker();
            Job<?> job = pool.submit(() -> {
                pool.execute(next);
                task.run();
            });
            task.awaitStart();
            job.cancel(true);
            rig.assertStarted(next);
            assertThat(next.wasInterrupted())
                    .as("the next task was interrupted")
                    .isFalse();
        });
    }

    @Test
    void cancelAgainstPeriodicReArming() {
        Rig.explore(1, 1, (rig, pool) -> {
            Probe task = new Probe();
            Job<?> series = pool.scheduleWithFixedDelay(task, 0, 1, SECONDS);
            task.awaitStart();
            assertThat(series.cancel(true)).as("the cancel succeeded").isTrue();
            settle();
            Snapshot counts = pool.snapshot();
            assertThat(List.of(counts.scheduled(), counts.cancelled()))
                    .as("timers left, and cancels counted")
                    .containsExactly(0L, 1L);
        });
    }

    private static String outcomeOf(Future<String> future) throws InterruptedException {
        try {
            return future.get();
        } catch (CancellationException e) {
            return CANCELLED;
        } catch (ExecutionException e) {
            return e.getCause().getMessage();
        }
    }
}
