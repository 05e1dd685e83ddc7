package dev.millpond;

import static dev.millpond.model.Threads.dawdle;
import static dev.millpond.model.Threads.race;
import static dev.millpond.model.Threads.settle;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** A pool's first rule moves it from its lanes to the groups' code. A task that races with the move is not lost in it. */
class FirstRuleCheck {
    @Test
    void aLimitAgainstExecute() {
        Rig.exploreGroups((rig, pool) -> {
            Fates fates = new Fates(pool);
            race(() -> pool.setLimit(1), () -> {
                dawdle();
                fates.execute(3);
            });
            settle();
            fates.assertOneEach();
        });
    }

    @Test
    void aPauseAgainstScheduleAndExecute() {
        Rig.exploreGroups((rig, pool) -> {
            Fates fates = new Fates(pool);
            Probe held = new Probe();
            race(fates::schedule, () -> fates.execute(1), () -> {
                pool.pause();
                pool.execute(held);
            });
            rig.pass(ofSeconds(1));
            assertThat(held.runs()).as("starts while paused").isZero();
            pool.resume();
            rig.assertStarted(held);
            fates.assertOneEach();
        });
    }

    @Test
    void aCapacityAgainstExecuteAndShutdownNow() {
        Rig.exploreGroups((rig, pool) -> {
            Fates fates = new Fates(pool);
            race(() -> fates.execute(3), () -> pool.setCapacity(8), () -> {
                dawdle();
                fates.shutdownNow();
            });
            rig.assertTerminates();
            fates.assertOneEach();
        });
    }
}
