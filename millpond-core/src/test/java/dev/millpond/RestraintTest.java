package dev.millpond;

import static dev.millpond.support.Tasks.NOTHING;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.condition.OS.LINUX;
import static org.junit.jupiter.api.condition.OS.MAC;

import dev.millpond.support.Batch;
import dev.millpond.support.Caller;
import dev.millpond.support.ForkedJvm;
import java.lang.ref.Reference;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What is not blocking, however much it slows the workers, draws no threads. */
@Tag("once")
class RestraintTest extends SizingFixture {
    private static final int PROCESSORS = 2;

    /** The processors and two more, doubled once: a worker does block now and then, to load a class for instance. */
    private static final int FEW = 2 * (PROCESSORS + 2);

    private final Pool pool = build(onProcessors(PROCESSORS));
    private volatile boolean testIsOver;

    @AfterEach
    void endTheComputations() {
        testIsOver = true;
    }

    @Test
    void aFloodOfTinyTasks() throws Exception {
        Batch.submit(pool, 200_000, NOTHING::run).await();
        assertFewWorkers();
    }

    @ParameterizedTest
    @EnumSource
    void aBacklogOfShortComputations(Computation computation) throws Exception {
        Batch batch = Batch.backlog(pool, computation);
        batch.peakOverNext(400);
        assertThat(batch.peakOverNext(200)).isBetween(PROCESSORS, PROCESSORS + 2);
        batch.stop();
        assertFewWorkers();
    }

    @Test
    void aBacklogOfLongComputations() throws Exception {
        Pool onFour = build(onProcessors(4).threads(0, 256));
        Batch.submit(onFour, 80, () -> StressFixture.spin(MILLISECONDS.toNanos(50)))
                .await();
        assertThat(onFour.snapshot().peakWorkers()).isBetween(4, 8);
    }

    @Test
    void withEveryProcessorInALongComputationOtherWorkRunsOnTwoMoreWorkersAtMost() throws Exception {
        Batch.submit(pool, PROCESSORS, this::computeUntilTheTestIsOver).awaitPeak(PROCESSORS);

        assertThat(pool.schedule(() -> "fired", 1, MILLISECONDS).get()).isEqualTo("fired");
        assertThat(Batch.submit(pool, 200, Computation.IN_JAVA).await().peak()).isLessThanOrEqualTo(2);
    }

    @ParameterizedTest
    @EnumSource
    void collectorPauses(Computation computation) throws Exception {
        List<Object> slowToCollect =
                Stream.generate(Object::new).limit(2_000_000).toList();
        Batch batch = Batch.backlog(pool, computation);
        try {
            for (int i = 0; i < 6; i++) {
                batch.peakOverNext(10);
                System.gc();
            }
        } finally {
            Reference.reachabilityFence(slowToCollect);
        }
        batch.stop();
        assertFewWorkers();
    }

    @ParameterizedTest
    @EnumSource
    void busyNeighbours(Computation computation) throws Exception {
        for (int i = 0; i < 6 * Runtime.getRuntime().availableProcessors(); i++) {
            Caller.start(Executors.callable(this::computeUntilTheTestIsOver));
        }
        Batch batch = Batch.backlog(pool, computation);
        batch.peakOverNext(250);
        batch.stop();
        assertFewWorkers();
    }

    @ParameterizedTest
    @EnumSource
    @EnabledOnOs({LINUX, MAC})
    void pausesOfTheWholeProcess(Computation computation) throws Exception {
        assertThat(ForkedJvm.run(Throttled.class, 64, computation.name()))
                .singleElement()
                .satisfies(peak -> assertThat(Integer.parseInt(peak)).isBetween(1, FEW));
    }

    private void assertFewWorkers() {
        assertThat(pool.snapshot().peakWorkers()).as("most workers").isLessThanOrEqualTo(FEW);
    }

    private void computeUntilTheTestIsOver() {
        while (!testIsOver) {
            Thread.onSpinWait();
        }
    }

    /** Has itself stopped and continued, as a container with a fraction of a processor is. Prints its most workers. */
    static final class Throttled {
        private static final String THROTTLE = """
                for pause in 0.05 0.05 0.12 0.05; do
                  sleep 0.04
                  kill -STOP $0 && sleep $pause
                  kill -CONT $0 || exit 1
                done
                """;

        public static void main(String[] args) throws Exception {
            Pool pool = onProcessors(1).daemon(true).build();
            Batch batch = Batch.backlog(pool, Computation.valueOf(args[0]));
            String self = String.valueOf(ProcessHandle.current().pid());
            int status = new ProcessBuilder("sh", "-c", THROTTLE, self).start().waitFor();
            batch.stop();
            System.out.println(pool.snapshot().peakWorkers());
            System.exit(status);
        }
    }
}
