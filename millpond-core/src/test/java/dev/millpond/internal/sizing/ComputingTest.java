package dev.millpond.internal.sizing;

import static dev.millpond.internal.sizing.Machine.MS;
import static dev.millpond.internal.sizing.Machine.SECOND;
import static dev.millpond.internal.sizing.Machine.US;
import static dev.millpond.internal.sizing.Scenarios.assertSettled;
import static dev.millpond.internal.sizing.Scenarios.assertThreadsAtMost;
import static dev.millpond.internal.sizing.Scenarios.compare;
import static dev.millpond.internal.sizing.Scenarios.flood;
import static dev.millpond.internal.sizing.Scenarios.withEachSeed;
import static dev.millpond.internal.sizing.Task.compute;
import static org.assertj.core.api.Assertions.assertThat;

class ComputingTest {
    @OnEveryMachine
    void computingDrawsAtMostTwoExtraWorkers(int processors) {
        for (long nanos : new long[] {50 * US * processors, 50 * MS}) {
            compare(nanos + " ns", processors, flood(3 * SECOND, () -> compute(nanos)), 0.95, pool -> {
                assertThreadsAtMost(pool, processors + 2);
                assertSettled(pool);
            });
        }
    }

    @OnEveryMachine
    void otherWorkGetsPastLongComputations(int processors) {
        withEachSeed("one each", processors, pool -> {
            pool.submit(processors, compute(10 * SECOND)).runFor(200 * MS);
            pool.takeWaits();
            pool.submit(1, compute(MS));
            assertThat(pool.runFor(100 * MS)).isOne();
            assertThat(pool.takeWaits().getMax()).isLessThan(50 * MS);

            assertThat(pool.submit(100, compute(MS)).runFor(SECOND)).isEqualTo(100);
            assertThreadsAtMost(pool, processors + 2);
        });
    }
}
