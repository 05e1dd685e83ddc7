package dev.millpond;

import static dev.millpond.model.Threads.dawdle;
import static dev.millpond.model.Threads.race;
import static dev.millpond.model.Threads.settle;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A submitter that waits for room is woken by whatever makes room or ends the group. Fray reports one left waiting. */
class BlockedPutCheck {
    @ParameterizedTest
    @EnumSource
    void twoPutsAgainstStarts(Setting setting) {
        setting.explore(builder -> builder.capacity(1), (rig, group) -> {
            Probe[] tasks = {new Probe(), new Probe(), new Probe()};
            group.pause();
            group.execute(tasks[0]);
            race(() -> group.put(tasks[1]), () -> group.put(tasks[2]), group::resume);
            rig.assertStarted(tasks);
        });
    }

    @Test
    void putAgainstACancelInASiblingThatFillsTheirParent() {
        Rig.exploreGroups((rig, pool) -> {
            Group parent = pool.group("parent").limit(2).capacity(1).build();
            Group child = parent.group("child").build();
            Probe task = new Probe();
            parent.pause();
            Job<?> filler = parent.group("sibling").build().submit(new Probe());
            race(() -> child.put(task), () -> {
                dawdle();
                filler.cancel(false);
            });
            assertThat(parent.snapshot().pending()).as("pending").isOne();
            parent.resume();
            rig.assertStarted(task);
        });
    }

    @ParameterizedTest
    @EnumSource
    void putAgainstShutdownWithNoRoomEverMade(Setting setting) {
        setting.explore(builder -> builder.capacity(1), (rig, group) -> {
            CountDownLatch gate = new CountDownLatch(1);
            Probe running = new Probe(gate);
            Probe late = new Probe();
            group.execute(running);
            rig.assertStarted(running);
            group.execute(new Probe());
            race(() -> assertThatThrownBy(() -> group.put(late)).isInstanceOf(RejectedExecutionException.class), () -> {
                dawdle();
                group.shutdown();
            });
            gate.countDown();
            settle();
            assertThat(group.isTerminated()).as("terminated").isTrue();
            assertThat(late.runs()).as("starts of a refused task").isZero();
        });
    }
}
