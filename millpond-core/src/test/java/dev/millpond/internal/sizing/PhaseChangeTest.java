package dev.millpond.internal.sizing;

import static dev.millpond.internal.sizing.Machine.MS;
import static dev.millpond.internal.sizing.Machine.SECOND;
import static dev.millpond.internal.sizing.Machine.US;
import static dev.millpond.internal.sizing.Scenarios.withEachSeed;
import static dev.millpond.internal.sizing.SimulatedPool.MAX;
import static dev.millpond.internal.sizing.Task.compute;
import static dev.millpond.internal.sizing.Task.computeAbout;
import static dev.millpond.internal.sizing.Task.sleep;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.internal.sizing.Resource.Kind;
import java.util.function.Supplier;

class PhaseChangeTest {
    private static final Task BLOCKING = sleep(10 * MS);

    @OnEveryMachine
    void theSurplusStandsDownWhenBlockingGivesWayToComputing(int processors) {
        withEachSeed("computing", processors, pool -> {
            pool.flood(BLOCKING).runFor(300 * MS);
            assertThat(pool.awake()).isGreaterThan(processors + 100);

            pool.dropBacklog()
                    .flood(compute(50 * US * Math.min(processors, 20)))
                    .runFor(100 * MS);
            assertThat(pool.awake()).isLessThanOrEqualTo(processors + 2);
            long from = pool.machine.now();
            pool.runFor(100 * MS);
            assertThat(pool.targets.peak(from, pool.machine.now())).isLessThanOrEqualTo(processors + 2);
        });
    }

    @OnEveryMachine
    void thePoolGrowsAgainWhenBlockingFollowsComputing(int processors) {
        assertGrowsAfter("computing", processors, 100 * MS, () -> compute(5 * MS));
        assertGrowsAfter(
                "a mix", processors, 500 * MS, () -> computeAbout(5 * MS).then(sleep(5 * MS)));
    }

    @OnEveryMachine
    void thePoolGrowsAgainWhenBlockingFollowsSomethingScarce(int processors) {
        for (Kind kind : Kind.values()) {
            assertGrowsAfter(kind + " lock", processors, 3 * SECOND, () -> new Resource(kind, 1).hold(sleep(300 * US)));
            assertGrowsAfter(kind + " pool", processors, 3 * SECOND, () -> new Resource(kind, 10).hold(sleep(3 * MS)));
        }
    }

    @OnEveryMachine
    void thePoolShrinksWhenSomethingScarceFollowsBlocking(int processors) {
        for (Kind kind : Kind.values()) {
            withEachSeed(kind.name(), processors, pool -> {
                pool.flood(BLOCKING).runFor(150 * MS);
                pool.dropBacklog()
                        .flood(new Resource(kind, 10).hold(sleep(2 * MS)))
                        .runFor(6 * SECOND);
                long now = pool.machine.now();
                assertThat(pool.targets.mean(now - 2 * SECOND, now)).isLessThan(20 + 1.25 * processors);
            });
        }
    }

    private static void assertGrowsAfter(String name, int processors, long nanos, Supplier<Task> first) {
        withEachSeed(name, processors, pool -> {
            pool.flood(first.get()).runFor(nanos + pool.machine.random.nextLong(nanos / 4));
            pool.dropBacklog().flood(BLOCKING);
            for (int waited = 0; waited < 300 && pool.awake() < MAX * 3 / 4; waited++) {
                pool.runFor(MS);
            }
            assertThat(pool.awake()).as("awake after 300 ms").isGreaterThanOrEqualTo(MAX * 3 / 4);
        });
    }
}
