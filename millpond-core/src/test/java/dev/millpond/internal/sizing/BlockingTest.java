package dev.millpond.internal.sizing;

import static dev.millpond.internal.sizing.Machine.MS;
import static dev.millpond.internal.sizing.Machine.SECOND;
import static dev.millpond.internal.sizing.Machine.US;
import static dev.millpond.internal.sizing.Scenarios.assertSettled;
import static dev.millpond.internal.sizing.Scenarios.assertThreadsAtMost;
import static dev.millpond.internal.sizing.Scenarios.burst;
import static dev.millpond.internal.sizing.Scenarios.compare;
import static dev.millpond.internal.sizing.Scenarios.flood;
import static dev.millpond.internal.sizing.Scenarios.withEachSeed;
import static dev.millpond.internal.sizing.SimulatedPool.MAX;
import static dev.millpond.internal.sizing.Task.compute;
import static dev.millpond.internal.sizing.Task.computeAbout;
import static dev.millpond.internal.sizing.Task.sleep;
import static dev.millpond.internal.sizing.Task.sleepAbout;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.internal.sizing.Resource.Kind;
import java.util.LongSummaryStatistics;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BlockingTest {
    @OnEveryMachine
    void aColdBurstOfBlockingTasksHardlyWaitsForThePolicy(int processors) {
        compare("10 ms", processors, burst(4_000, sleep(10 * MS)), 0.8, pool -> {});
        compare("about 10 ms", processors, burst(4_000, sleepAbout(10 * MS)), 0.75, pool -> {});
        compare("200 ms", processors, burst(50, sleep(200 * MS)), 0.95, pool -> assertThreadsAtMost(pool, 50));
        compare("1 s", processors, burst(200, sleep(SECOND)), 0.95, pool -> assertThreadsAtMost(pool, 200));
    }

    @OnEveryMachine
    void aColdBurstThatAlsoComputesGetsWhatTheProcessorsCanUse(int processors) {
        Task task = computeAbout(400 * US).then(sleep(5 * MS));
        // On 64 the base starts before the first sample, which leaves the ramp no silence to go by.
        double share = processors == 64 ? 0.85 : 0.9;
        compare("mix", processors, burst(4_000, task), share, pool -> assertThreadsAtMost(pool, 32 * processors));
    }

    @OnEveryMachine
    void blockingOfAnyLengthIsCovered(int processors) {
        for (long nanos = 100 * US; nanos <= 10 * SECOND; nanos *= 10) {
            assertAlmostAllBlock(processors, nanos, sleep(nanos));
            assertAlmostAllBlock(processors, nanos, sleepAbout(nanos));
        }
    }

    /** No fixed size can finish more than one task per worker in the time that a task takes. */
    private static void assertAlmostAllBlock(int processors, long meanNanos, Task task) {
        int rounds = meanNanos < SECOND ? 20 : 3;
        withEachSeed(meanNanos + " ns", processors, pool -> {
            pool.flood(task).runFor(90 * MS + rounds * meanNanos / 2);
            assertThat((double) pool.runFor(rounds * meanNanos) / (rounds * MAX))
                    .isGreaterThan(0.85);
        });
    }

    @OnEveryMachine
    void lastingBlockingSettles(int processors) {
        withEachSeed("about 30 ms", processors, pool -> {
            pool.flood(sleepAbout(30 * MS)).runFor(3 * SECOND);
            assertSettled(pool);
        });
    }

    @OnEveryMachine
    void mixesFillTheProcessorsWithFewWorkersToSpare(int processors) {
        // Milliseconds of computing and of blocking, stretched on large machines to keep the number of tasks down.
        long unit = processors > 2 ? 3 * MS : MS;
        for (int[] mix : new int[][] {{5, 1}, {2, 2}, {1, 20}}) {
            Task task = computeAbout(mix[0] * unit).then(sleepAbout(mix[1] * unit));
            int needed = processors * (mix[0] + mix[1]) / mix[0];
            // Each doubling takes a few tasks' lengths, and must be over in the first third.
            long length = processors > 2 ? Math.max(600 * MS, 25 * unit * mix[1]) : 15 * SECOND;
            compare(mix[0] + " to " + mix[1], processors, flood(length, () -> task), 0.85, pool -> {
                assertThreadsAtMost(pool, 2 * needed + 10);
                assertSettled(pool);
            });
        }
    }

    @OnEveryMachine
    void tasksThatAllWaitForOneAnotherFinishAsFastAsThreadsStart(int processors) {
        for (int parties : new int[] {2, 33, 100, MAX}) {
            withEachSeed(parties + " parties", processors, pool -> {
                long nanos = pool.submit(parties, new Barrier(parties)).drain();
                assertThat(nanos).isLessThan(2 * MS + 150 * US * parties);
            });
        }
    }

    @OnEveryMachine
    void aBarrierIsReachedAmongOtherStepsAndTasks(int processors) {
        withEachSeed("after a sleep", processors, pool -> {
            pool.submit(MAX, sleepAbout(2 * MS).then(new Barrier(MAX)));
            assertThat(pool.drain()).isLessThan(2 * SECOND);
        });
        withEachSeed("among short tasks", processors, pool -> {
            Barrier barrier = new Barrier(MAX);
            for (int i = 0; i < MAX; i++) {
                pool.submit(1, barrier).submit(3, compute(20 * US));
            }
            assertThat(pool.drain()).isLessThan(2 * SECOND);
        });
    }

    @ParameterizedTest(name = "{0} processors")
    @ValueSource(ints = {1, 2})
    void aBarrierIsNotTakenForALockThatItsNeighboursHold(int processors) {
        withEachSeed("among sleepers", processors, pool -> {
            Barrier barrier = new Barrier(200);
            for (int i = 0; i < 200; i++) {
                pool.submit(1, barrier).submit(1, sleep(60 * MS));
            }
            assertThat(pool.drain()).isLessThan(2 * SECOND);
        });
        withEachSeed("beside a long computation", processors, pool -> {
            pool.submit(1, compute(60 * SECOND)).submit(200, new Barrier(200));
            assertThat(pool.runFor(2 * SECOND)).isEqualTo(200);
        });
    }

    @OnEveryMachine
    void stuckWorkersAreReplacedWhileOthersFinish(int processors) {
        withEachSeed("behind a lock", processors, pool -> {
            Task locked = new Resource(Kind.FAIR, 1).hold(sleep(200 * US));
            for (int i = 0; i < 20; i++) {
                pool.submit(1, sleep(60 * SECOND)).submit(500, locked);
            }
            pool.submit(10_000, locked).runFor(4 * SECOND);
            assertThat(pool.awake()).isGreaterThan(20);
            assertThat(pool.runFor(100 * MS)).isGreaterThan(400);
        });
        withEachSeed("beside computations", processors, pool -> {
            pool.submit(200, sleep(60 * SECOND)).flood(compute(5 * MS)).runFor(500 * MS);
            assertThat(pool.awake() - 200).isBetween(processors, processors + 2);
        });
    }

    @OnEveryMachine
    void aStreamBelowSaturationWaitsLittle(int processors) {
        for (int atOnce : new int[] {5, 50, 300}) {
            withEachSeed(atOnce + " at once", processors, pool -> {
                pool.stream(20 * MS / atOnce, sleepAbout(20 * MS)).runFor(500 * MS);
                pool.takeWaits();
                pool.runFor(2 * SECOND);
                LongSummaryStatistics waits = pool.takeWaits();
                assertThat(waits.getAverage()).as("mean wait").isBetween(0.0, 2.0 * MS);
                assertThat(waits.getMax()).as("longest wait").isBetween(0L, 50 * MS);
            });
        }
    }
}
