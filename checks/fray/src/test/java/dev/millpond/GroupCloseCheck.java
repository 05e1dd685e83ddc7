package dev.millpond;

import static dev.millpond.model.Threads.dawdle;
import static dev.millpond.model.Threads.race;
import static dev.millpond.model.Threads.settle;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A task that races with its group's close is refused, run or handed back, and never runs after the close is over. */
class GroupCloseCheck {
    @ParameterizedTest
    @EnumSource
    void closeAgainstExecuteAndStart(Setting setting) {
        setting.explore((rig, group) -> {
            Fates fates = new Fates(group);
            race(() -> fates.execute(2), () -> {
                dawdle();
                group.shutdown();
                Rig.awaitTermination(group);
                fates.assertOneEach();
            });
            fates.assertOneEach();
        });
    }

    @ParameterizedTest
    @EnumSource
    void cancellingCloseAgainstSubmitAndATimerComingDue(Setting setting) {
        setting.explore((rig, group) -> {
            Fates fates = new Fates(group);
            fates.schedule();
            settle();
            race(() -> rig.clock.advance(ofSeconds(1)), fates::schedule, () -> fates.execute(1), () -> {
                dawdle();
                fates.discarded(group.discardAndClose().discarded());
                assertThat(group.isTerminated()).as("terminated").isTrue();
                fates.assertOneEach();
            });
            fates.assertOneEach();
        });
    }

    @ParameterizedTest
    @EnumSource
    void theEndOfTheGraceAgainstAStart(Setting setting) {
        setting.explore((rig, group) -> {
            Probe task = rig.blocker();
            group.execute(task);
            dawdle();
            boolean discarded = !group.close(Duration.ZERO).discarded().isEmpty();
            Rig.awaitTermination(group);
            assertThat(task.runs()).as("starts").isEqualTo(discarded ? 0 : 1);
            assertThat(task.wasInterrupted()).as("interrupted").isEqualTo(!discarded);
        });
    }

    @Test
    void aParentsShutdownAgainstTheFirstTaskOfAChildThatItDoesNotHold() {
        Rig.exploreGroups((rig, pool) -> {
            Probe closes = new Probe();
            Group parent = pool.group("parent").limit(2).resource(closes::run).build();
            Group child = parent.group("child").build();
            AtomicInteger closesSeen = new AtomicInteger(-1);
            AtomicBoolean accepted = new AtomicBoolean();
            race(() -> accepted.set(child.offer(() -> closesSeen.set(closes.runs()))), parent::shutdown);
            Rig.awaitTermination(parent);
            assertThat(closes.runs()).as("closes of the resource").isOne();
            assertThat(closesSeen).as("closes before the task").hasValue(accepted.get() ? 0 : -1);
        });
    }

    @Test
    void thePoolsShutdownAgainstALoopsTasks() {
        Rig.exploreGroups((rig, pool) -> {
            Fates fates = new Fates(pool.group("loop").limit(1).build());
            race(() -> fates.execute(2), pool::shutdown);
            rig.assertTerminates();
            fates.assertOneEach();
        });
    }
}
