package dev.millpond.internal.sizing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Runs a workload with several seeds, and compares the policy with fixed sizes. */
final class Scenarios {
    private static final int SEEDS = Integer.getInteger("sizing.seeds", 3);

    /** The policy's own trials take up less of the time than this. Swinging to and fro would take up about half. */
    private static final double MOST_UNSETTLED = 0.15;

    private Scenarios() {}

    static void withEachSeed(String name, int processors, Consumer<SimulatedPool> check) {
        for (int seed = 1; seed <= SEEDS; seed++) {
            try {
                check.accept(SimulatedPool.selfSizing(new Machine(processors, seed)));
            } catch (AssertionError e) {
                throw new AssertionError(name + " with seed " + seed + ": " + e.getMessage(), e);
            }
        }
    }

    /** Checks that the policy reaches that part of the best fixed size's speed, and then checks the rest. */
    static void compare(
            String name,
            int processors,
            ToDoubleFunction<SimulatedPool> speed,
            double leastRatio,
            Consumer<SimulatedPool> check) {
        double best = IntStream.of(processors, 32, SimulatedPool.MAX)
                .mapToDouble(size -> speed.applyAsDouble(SimulatedPool.fixed(new Machine(processors, 0), size)))
                .max()
                .orElseThrow();
        withEachSeed(name, processors, pool -> {
            assertThat(speed.applyAsDouble(pool) / best).as("speed").isGreaterThanOrEqualTo(leastRatio);
            check.accept(pool);
        });
    }

    /** The speed of a cold pool that is given that many tasks at once. */
    static ToDoubleFunction<SimulatedPool> burst(int count, Task task) {
        return pool -> 1.0 / pool.submit(count, task).drain();
    }

    /** The speed in the last two thirds of a flood that lasts that long. */
    static ToDoubleFunction<SimulatedPool> flood(long nanos, Supplier<Task> task) {
        return pool -> {
            pool.flood(task.get()).runFor(nanos / 3);
            return pool.runFor(nanos - nanos / 3);
        };
    }

    /** Checks that, in the last two thirds of the run, the target seldom left a band around its median. */
    static void assertSettled(SimulatedPool pool) {
        long now = pool.machine.now();
        assertThat(pool.targets.unsettled(now / 3, now)).as("time unsettled").isLessThan(MOST_UNSETTLED);
    }

    static void assertThreadsAtMost(SimulatedPool pool, int most) {
        assertThat(pool.threads()).as("threads").isLessThanOrEqualTo(most);
    }
}
