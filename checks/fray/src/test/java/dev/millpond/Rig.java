package dev.millpond;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.model.Explorer;
import dev.millpond.model.ModelClock;
import dev.millpond.model.Threads;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** A real pool with tiny chunks, no spinning and a model clock, made anew for each schedule. */
final class Rig {
    static final Duration KEEP_ALIVE = Duration.ofHours(1);

    interface Scenario {
        void run(Rig rig, Pool pool) throws Exception;
    }

    final ModelClock clock = new ModelClock();

    private final Pool pool;
    private final CountDownLatch scenarioOver = new CountDownLatch(1);
    private final Queue<Throwable> reported = new ConcurrentLinkedQueue<>();

    private Rig(int minThreads, int maxThreads) {
        pool = Pool.builder()
                .threads(minThreads, maxThreads)
                .keepAlive(KEEP_ALIVE)
                .errorHandler((task, failure) -> reported.add(failure))
                .tuning(tuning -> tuning.withClock(clock)
                        .withProcessors(1)
                        .withParallelism(maxThreads)
                        .withChunkSize(2))
                .build();
    }

    /** Explores a scenario. After each run the pool must terminate, with every task counted exactly once. */
    static void explore(int minThreads, int maxThreads, Scenario scenario) {
        Explorer.explore(maxThreads, () -> {
            Rig rig = new Rig(minThreads, maxThreads);
            scenario.run(rig, rig.pool);
            rig.finish();
        });
    }

    /** Returns a task that holds its worker until the scenario is over, or it is interrupted. */
    Probe blocker() {
        return new Probe(scenarioOver);
    }

    /** Moves the time on between two states of rest. */
    void pass(Duration time) throws InterruptedException {
        Threads.settle();
        clock.advance(time);
        Threads.settle();
    }

    /** Lets the pool do all that it can without time passing, by when each task must have started exactly once. */
    void assertStarted(Probe... tasks) throws InterruptedException {
        Threads.settle();
        for (Probe task : tasks) {
            assertThat(task.runs()).as("starts of a task that was due").isOne();
        }
    }

    void assertTerminates() throws InterruptedException {
        assertThat(pool.awaitTermination(1, TimeUnit.DAYS)).as("terminated").isTrue();
    }

    private void finish() throws InterruptedException {
        scenarioOver.countDown();
        if (!pool.isTerminated()) {
            pool.shutdownNow();
        }
        assertTerminates();
        Snapshot counts = pool.snapshot();
        assertThat(counts.completed() + counts.failed() + counts.cancelled())
                .as("tasks counted as ended")
                .isEqualTo(counts.accepted());
        assertThat(reported).as("failures sent to the handler").isEmpty();
    }
}
