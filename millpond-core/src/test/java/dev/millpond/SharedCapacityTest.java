package dev.millpond;

import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Caller;
import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;

/** Capacities stay exact when the room or the workers are shared among groups. */
class SharedCapacityTest extends Fixture {
    private static final int CAPACITY = 40;

    @RepeatedTest(20)
    void groupsWithNoCapacityTogetherAcceptNoMoreThanThePoolHasThreads() {
        Pool pool = pool(2, 2);
        List<Group> groups = Stream.generate(
                        () -> pool.group("direct").capacity(0).build())
                .limit(6)
                .toList();
        Gate gate = gate();
        Runnable blocking = gate::hold;

        int accepted =
                (int) groups.stream().filter(group -> group.offer(blocking)).count();
        assertThat(accepted).isBetween(1, 2);
        gate.awaitArrivals(accepted);
    }

    @Test
    void eachStartInAChildsStreamOfTinyTasksFreesOnePlaceInTheParent() throws Exception {
        Pool pool = pool(2, 2);
        for (int tinyTasks = 0; tinyTasks < 30; tinyTasks++) {
            Group parent = pool.group("parent").capacity(CAPACITY).build();
            assertExactAfter(tinyTasks, parent);
            finish(parent);
        }
    }

    private void assertExactAfter(int tinyTasks, Group parent) throws Exception {
        Group streaming = parent.group("streaming").limit(1).build();
        Group paused = parent.group("paused").build();
        Gate first = gate();
        Gate second = gate();
        paused.pause();
        streaming.pause();
        assertThat(offer(streaming, tinyTasks)).isEqualTo(tinyTasks);
        streaming.execute(first::hold);
        streaming.execute(second::hold);
        assertThat(offer(streaming, CAPACITY)).isEqualTo(CAPACITY - tinyTasks - 2);

        streaming.resume();
        first.awaitArrivals(1);
        assertThat(offer(paused, CAPACITY)).as("places freed").isEqualTo(tinyTasks + 1);
        Caller<Job<Void>> submitter = Caller.blockedIn(paused.task(NOTHING)::put);
        assertThat(submitter.isDone()).isFalse();

        first.open();
        second.awaitArrivals(1);
        eventually(
                () -> assertThat(submitter.isDone()).as("the put has returned").isTrue());
        assertThat(submitter.result().isDone()).isFalse();
        assertThat(paused.offer(NOTHING)).isFalse();
        second.open();
    }

    /** Returns how many of that many tasks are accepted. */
    private static long offer(Group group, int tasks) {
        return Stream.generate(() -> NOTHING).limit(tasks).filter(group::offer).count();
    }
}
