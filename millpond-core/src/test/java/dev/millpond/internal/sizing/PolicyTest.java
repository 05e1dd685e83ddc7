package dev.millpond.internal.sizing;

import static dev.millpond.internal.sizing.Machine.MS;
import static dev.millpond.internal.sizing.Machine.SECOND;
import static dev.millpond.internal.sizing.Scenarios.withEachSeed;
import static dev.millpond.internal.sizing.SimulatedPool.MAX;
import static dev.millpond.internal.sizing.Task.compute;
import static dev.millpond.internal.sizing.Task.sleep;
import static dev.millpond.internal.sizing.Task.sleepAbout;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.internal.sizing.Resource.Kind;
import dev.millpond.internal.sizing.SimulatedPool.Decision;

class PolicyTest {
    @OnEveryMachine
    void equalSamplesGiveEqualAnswersWithinTheLimits(int processors) {
        withEachSeed("replay", processors, pool -> {
            runPhases(pool);
            Policy other = new Policy(processors, MAX);
            assertThat(pool.decisions).hasSizeGreaterThan(100);
            for (Decision decision : pool.decisions) {
                Sample sample = decision.sample();
                assertThat(new Decision(sample, other.next(sample), other.pauseNanos()))
                        .isEqualTo(decision);
                assertThat(decision.target()).isBetween(processors, MAX);
            }
        });
    }

    @OnEveryMachine
    void itRestsAtTheBaseWhenThereIsNothingToDo(int processors) {
        withEachSeed("idle", processors, pool -> {
            runPhases(pool);
            pool.runFor(100 * MS);
            int samples = pool.decisions.size();
            assertThat(pool.decisions.get(samples - 1).pauseNanos()).isEqualTo(Policy.REST);

            for (int i = 0; i < 10; i++) {
                assertThat(pool.submit(1, compute(MS)).runFor(SECOND)).isOne();
            }
            assertThat(pool.decisions).hasSize(samples);
            assertThat(pool.targets.at(pool.machine.now())).isEqualTo(processors);
        });
    }

    private static void runPhases(SimulatedPool pool) {
        pool.submit(100, compute(MS))
                .submit(2_000, new Resource(Kind.BARGING, 10).hold(sleepAbout(2 * MS)))
                .submit(4_000, sleep(10 * MS))
                .drain();
    }
}
