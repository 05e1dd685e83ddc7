package dev.millpond;

import static dev.millpond.support.Eventually.awaitTermination;
import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static dev.millpond.support.Tasks.throwing;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Failures;
import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import dev.millpond.support.Submission;
import dev.millpond.support.Threads;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class WorkerCountTest extends Fixture {
    private static final Duration BRIEFLY = Duration.ofMillis(1);

    @Test
    void theMinimumIsStartedUpFront() {
        assertThat(Threads.workersOf(pool(3, 8))).hasSize(3);
    }

    @Test
    void blockedTasksDrawWorkersUpToTheMaximumAndNoFurther() throws Exception {
        Pool pool = pool(1, 4);
        Gate gate = occupy(pool, 4);
        for (int i = 0; i < 20; i++) {
            pool.execute(gate::hold);
            pool.schedule(gate::hold, 1, MILLISECONDS);
        }
        eventually(() -> assertThat(pool.snapshot().pending()).isEqualTo(40));
        assertThat(Threads.workersOf(pool)).hasSize(4);

        gate.open();
        finish(pool);
        assertThat(pool.snapshot().peakWorkers()).isEqualTo(4);
    }

    @Test
    void idleWorkersRetireDownToTheMinimum() throws Exception {
        Pool pool = build(Pool.builder().threads(2, 6).keepAlive(BRIEFLY));
        occupy(pool, 6).open();
        eventually(() -> assertThat(Threads.workersOf(pool)).hasSize(2));
        List<Thread> survivors = Threads.workersOf(pool);

        pool.awaitTermination(50 * BRIEFLY.toMillis(), MILLISECONDS);
        assertThat(Threads.workersOf(pool)).containsExactlyInAnyOrderElementsOf(survivors);
    }

    @Test
    void aPoolThatRetiredEveryWorkerGrowsAgain() {
        Pool pool = build(Pool.builder().threads(0, 3).keepAlive(BRIEFLY));
        occupy(pool, 3).open();
        eventually(() -> assertThat(Threads.workersOf(pool)).isEmpty());
        occupy(pool, 3);
    }

    @Test
    void aTimerOutlastsTheKeepAlive() throws Exception {
        Pool pool = build(Pool.builder().threads(0, 2).keepAlive(BRIEFLY));
        assertThat(pool.schedule(() -> "fired", 50 * BRIEFLY.toMillis(), MILLISECONDS)
                        .get())
                .isEqualTo("fired");
    }

    @Test
    void aOneThreadPoolRunsEverythingOnOneLastingThread() throws Exception {
        Pool pool = build(Pool.builder().threads(1, 1).keepAlive(BRIEFLY).errorHandler(new Failures()));
        Thread only = Threads.workersOf(pool).get(0);

        pool.execute(throwing(new StackOverflowError()));
        assertThat(pool.schedule(Thread::currentThread, 20 * BRIEFLY.toMillis(), MILLISECONDS)
                        .get())
                .isSameAs(only);
        for (Submission submission : Submission.values()) {
            var ranOn = new CompletableFuture<Thread>();
            submission.submit(pool, () -> ranOn.complete(Thread.currentThread()));
            assertThat(ranOn.get()).isSameAs(only);
        }
    }

    @Test
    void aWorkerLeftInterruptedNeitherDiesNorSpinsNorPassesItOn() throws Exception {
        Pool pool = pool(1, 1);
        Thread worker = pool.submit(() -> {
                    Thread.currentThread().interrupt();
                    return Thread.currentThread();
                })
                .get();
        eventually(() -> assertThat(worker.isInterrupted()).isFalse());
        Threads.awaitParked(worker);

        pool.execute(worker::interrupt);
        Callable<Thread> sleeper = () -> {
            Thread.sleep(1);
            return Thread.currentThread();
        };
        for (Future<Thread> future : pool.invokeAll(Collections.nCopies(20, sleeper))) {
            assertThat(future.get()).isSameAs(worker);
        }
    }

    @Test
    void aSaturatedOrClosedPoolDoesNotAffectAnother() throws Exception {
        Pool first = pool(1, 1);
        Pool second = pool(1, 1);
        occupy(first, 1);
        first.execute(NOTHING);
        Job<Thread> timer = second.schedule(Thread::currentThread, 10, MILLISECONDS);
        assertThat(second.submit(Thread::currentThread).get()).isIn(Threads.workersOf(second));

        assertThat(first.shutdownNow()).containsExactly(NOTHING);
        awaitTermination(first);
        assertThat(timer.get()).isIn(Threads.workersOf(second));
        assertThat(second.submit(() -> "still open").get()).isEqualTo("still open");
    }
}
