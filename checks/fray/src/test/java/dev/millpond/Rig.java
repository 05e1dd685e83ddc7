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
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A real pool with tiny chunks, no spinning and a model clock, made anew for each schedule. */
final class Rig {
    static final Duration KEEP_ALIVE = Duration.ofHours(1);

    /** No two samples are further apart than this. */
    static final Duration SAMPLE_GAP = Duration.ofMillis(8);

    private static final int SAMPLES_TO_GROW = 6;
    private static final int GROUP_COST = 10;

    interface Scenario {
        void run(Rig rig, Pool pool) throws Exception;
    }

    final ModelClock clock = new ModelClock();

    private final Pool pool;
    private final CountDownLatch scenarioOver = new CountDownLatch(1);
    private final Queue<Throwable> reported = new ConcurrentLinkedQueue<>();

    private Rig(int minThreads, int maxThreads, int parallelism) {
        pool = Pool.builder()
                .threads(minThreads, maxThreads)
                .keepAlive(KEEP_ALIVE)
                .errorHandler((task, failure) -> reported.add(failure))
                .tuning(tuning -> tuning.withClock(clock)
                        .withProcessors(1)
                        .withParallelism(parallelism)
                        .withChunkSize(2))
                .build();
    }

    /** Explores a scenario. After each run the pool must terminate, with every task counted exactly once. */
    static void explore(int minThreads, int maxThreads, Scenario scenario) {
        explore(minThreads, maxThreads, Integer.MAX_VALUE, maxThreads, scenario);
    }

    /** Explores a scenario on a pool that wakes one worker by itself, and leaves any more to sizing. */
    static void exploreSizing(int maxThreads, Scenario scenario) {
        explore(0, maxThreads, 1, 3 * maxThreads, scenario);
    }

    /** Explores a scenario on two workers, so that only a group's rules keep two of its tasks apart. */
    static void exploreGroups(Scenario scenario) {
        explore(2, 2, Integer.MAX_VALUE, GROUP_COST, scenario);
    }

    /** Explores a scenario on a pool that has one worker at most, and none at first. */
    static void exploreEmptyPool(Scenario scenario) {
        explore(0, 1, Integer.MAX_VALUE, GROUP_COST / 3, scenario);
    }

    /** Explores a scenario in a group with no limit, whose objects' callbacks may run on either of two workers. */
    static void exploreObjects(Setting.Scenario scenario) {
        exploreObjects(builder -> builder, scenario);
    }

    static void exploreObjects(UnaryOperator<GroupBuilder> settings, Setting.Scenario scenario) {
        exploreGroups((rig, pool) ->
                scenario.run(rig, settings.apply(pool.group("subject")).build()));
    }

    private static void explore(int minThreads, int maxThreads, int parallelism, int cost, Scenario scenario) {
        Explorer.explore(cost, () -> {
            Rig rig = new Rig(minThreads, maxThreads, parallelism);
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

    /** Lets the supervisor take a few samples, by when each task must have started exactly once. */
    void assertStartedBySizing(Probe... tasks) throws InterruptedException {
        for (int sample = 0;
                sample < SAMPLES_TO_GROW && Stream.of(tasks).anyMatch(task -> task.runs() == 0);
                sample++) {
            pass(SAMPLE_GAP);
        }
        assertStarted(tasks);
    }

    void assertTerminates() throws InterruptedException {
        assertThat(pool.awaitTermination(1, TimeUnit.DAYS)).as("terminated").isTrue();
    }

    /** Shuts the pool down without discarding anything, after which it must terminate with no time passing. */
    void assertEndsInOrder() throws InterruptedException {
        pool.shutdown();
        assertTerminates();
    }

    /** Fray reports a deadlock if the group never terminates, or if its waiter is not woken. */
    static void awaitTermination(Group group) throws InterruptedException {
        assertThat(group.awaitTermination(Long.MAX_VALUE, TimeUnit.DAYS))
                .as("terminated")
                .isTrue();
    }

    private void finish() throws InterruptedException {
        scenarioOver.countDown();
        if (!pool.isTerminated()) {
            pool.shutdownNow();
        }
        assertTerminates();
        Snapshot counts = pool.snapshot();
        assertThat(counts.completed() + counts.failed() + counts.cancelled() + counts.expired())
                .as("tasks counted as ended")
                .isEqualTo(counts.accepted());
        assertThat(reported).as("failures sent to the handler").isEmpty();
    }
}
