package dev.millpond;

import static dev.millpond.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Batch;
import dev.millpond.support.Threads;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When blocking gives way to computing, the workers that it drew stay alive but stop taking tasks. */
class StandDownTest extends SizingFixture {
    private static final int PROCESSORS = 2;
    private static final int GROWN = 64;
    private static final int SPARE = 4;

    @ParameterizedTest
    @CsvSource({"0, IN_JAVA", "0, IN_NATIVE_CODE", "6, IN_JAVA"})
    void surplusWorkersStandDownToTheProcessorsOrTheMinimum(int min, Computation computation) throws Exception {
        Pool pool = build(onProcessors(PROCESSORS).threads(min, GROWN));
        Batch blocking = Batch.backlog(pool, () -> Thread.sleep(5));
        blocking.awaitPeak(GROWN);
        Batch computing = Batch.backlog(pool, computation);
        blocking.stop();

        computing.peakOverNext(600);
        int base = Math.max(min, PROCESSORS);
        assertThat(computing.peakOverNext(200)).isBetween(base, base + SPARE);
        assertThat(pool.snapshot().workers()).isEqualTo(GROWN);
        computing.stop();
    }

    @Test
    void idleSurplusWorkersAreNotWokenToCompute() throws Exception {
        Pool pool = grownAndIdle();
        assertThat(Batch.submit(pool, 300, Computation.IN_JAVA).await().peak()).isLessThanOrEqualTo(PROCESSORS + SPARE);
    }

    @Test
    void workersThatStoodDownComeBackWhenTasksBlockAgain() throws Exception {
        Pool pool = grownAndIdle();
        Batch computing = Batch.backlog(pool, Computation.IN_JAVA);
        computing.peakOverNext(100);
        Batch blocking = Batch.backlog(pool, () -> Thread.sleep(5));
        computing.stop();

        blocking.awaitPeak(GROWN);
        blocking.stop();
    }

    @Test
    void aShutdownFinishesTheBacklogAndEndsTheWorkersThatStoodDown() throws Exception {
        Pool pool = grownAndIdle();
        Batch.submit(pool, 100, Computation.IN_JAVA);
        finish(pool);

        assertThat(pool.snapshot().completed()).isEqualTo(GROWN + 100);
        awaitWorkers(pool, 0);
    }

    private Pool grownAndIdle() {
        Pool pool = build(onProcessors(PROCESSORS).threads(0, GROWN));
        occupy(pool, GROWN).open();
        awaitIdle(pool);
        // For some milliseconds the pool keeps room for blocking that may only have paused. Then its supervisor rests.
        eventually(() -> assertThat(Threads.of(pool.name()))
                .filteredOn(thread -> thread.getName().endsWith("-supervisor"))
                .singleElement()
                .extracting(Thread::getState)
                .isEqualTo(Thread.State.WAITING));
        return pool;
    }
}
