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
import static dev.millpond.internal.sizing.Task.sleep;
import static dev.millpond.internal.sizing.Task.sleepAbout;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.internal.sizing.Resource.Kind;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class ScarcityTest {
    private static final List<Task> HOLDS = List.of(sleep(3 * MS), sleepAbout(3 * MS));

    @OnEveryMachine
    void aLockConvoyDrawsHardlyAnyWorkers(int processors) {
        for (Kind kind : List.of(Kind.FAIR, Kind.BARGING)) {
            for (Task hold : List.of(compute(300 * US), sleep(300 * US))) {
                Supplier<Task> task = () -> new Resource(kind, 1).hold(hold);
                compare(kind.name(), processors, flood(2 * SECOND, task), 0.95, pool -> {
                    assertThreadsAtMost(pool, processors + 10);
                    assertSettled(pool);
                });
            }
        }
    }

    @OnEveryMachine
    void tenConnectionsAreKeptBusyByFewWorkers(int processors) {
        for (Kind kind : Kind.values()) {
            for (Task hold : HOLDS) {
                Supplier<Task> task = () -> new Resource(kind, 10).hold(hold);
                compare(kind.name(), processors, flood(3 * SECOND, task), 0.85, pool -> assertFew(pool, kind));
            }
        }
    }

    @Test
    void tenConnectionsSettleAndDoNotCreepUpOverAMinute() {
        for (Kind kind : Kind.values()) {
            withEachSeed(kind.name(), 2, pool -> {
                long finished = pool.flood(new Resource(kind, 10).hold(sleepAbout(5 * MS)))
                        .runFor(60 * SECOND);
                assertThat((double) finished).isGreaterThan(0.9 * 10 * 60 * SECOND / (5 * MS));
                assertFew(pool, kind);
                assertSettled(pool);
            });
        }
    }

    @OnEveryMachine
    void repeatedBurstsOnTenConnectionsDoNotCreepUp(int processors) {
        for (Kind kind : Kind.values()) {
            for (Task hold : HOLDS) {
                compare(kind.name(), processors, pool -> bursts(pool, kind, hold), 0.85, pool -> assertFew(pool, kind));
            }
        }
    }

    /** Some gaps are too short for the policy to rest in. */
    private static double bursts(SimulatedPool pool, Kind kind, Task hold) {
        Task task = new Resource(kind, 10).hold(hold);
        long nanos = 0;
        for (int i = 0; i < 10; i++) {
            nanos += pool.submit(800, task).drain();
            pool.runFor(i % 2 == 0 ? 20 * MS : 300 * MS);
        }
        return 1.0 / nanos;
    }

    /** A queue that cannot be seen is only found by trying twice the workers, and the base is always allowed. */
    private static void assertFew(SimulatedPool pool, Kind kind) {
        int processors = pool.machine.processors;
        assertThreadsAtMost(pool, kind == Kind.INVISIBLE ? Math.max(90, 2 * (processors + 32)) : processors + 45);
    }
}
