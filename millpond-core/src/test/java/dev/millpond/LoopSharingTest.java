package dev.millpond;

import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static java.time.Duration.ofMillis;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import dev.millpond.support.Threads;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** How loops share the pool's threads. */
class LoopSharingTest extends Fixture {

    @Test
    void separateLoopsRunInParallel() {
        Pool pool = pool(0, 4);
        Gate gate = gate();
        for (int i = 0; i < 4; i++) {
            loop(pool).post(gate::hold);
        }
        gate.awaitArrivals(4);
    }

    @Test
    void aBlockedLoopTakesOneWorkerHoweverMuchWaitsInIt() throws Exception {
        Pool pool = pool(2, 2);
        Group loop = loop(pool);
        Gate gate = gate();
        for (int i = 0; i < 10; i++) {
            loop.post(gate::hold);
        }
        gate.awaitArrivals(1);

        assertThat(pool.submit(() -> "other work").get()).isEqualTo("other work");
        assertThat(gate.arrivals()).isOne();
    }

    @Test
    void idleLoopsHoldNoThread() throws Exception {
        Pool pool = build(Pool.builder().threads(0, 2).keepAlive(ofMillis(1)));
        List<Group> loops = Stream.generate(() -> loop(pool)).limit(50).toList();
        for (Group loop : loops) {
            loop.submit(NOTHING).get();
        }
        eventually(() -> assertThat(Threads.workersOf(pool)).isEmpty());
        assertThat(loops.get(0).submit(() -> "awake").get()).isEqualTo("awake");
    }

    @ParameterizedTest
    @EnumSource
    void aLoopThatIsNeverIdleLetsThePoolsOtherWorkThrough(Priority priority) throws Exception {
        Pool pool = pool(1, 1);
        flood(pool.group("busy").limit(1).priority(priority).build());

        assertThat(pool.submit(() -> "task").get()).isEqualTo("task");
        assertThat(pool.schedule(() -> "timer", 1, MILLISECONDS).get()).isEqualTo("timer");
        assertThat(loop(pool).submit(() -> "loop").get()).isEqualTo("loop");
        assertThat(loop(pool).schedule(() -> "loop's timer", 1, MILLISECONDS).get())
                .isEqualTo("loop's timer");
    }

    @Test
    void aPoolThatIsNeverIdleLetsALoopThrough() throws Exception {
        Pool pool = pool(1, 1);
        flood(pool);
        assertThat(loop(pool).submit(() -> "loop").get()).isEqualTo("loop");
    }

    private static Group loop(Pool pool) {
        return pool.group("loop").limit(1).build();
    }

    private static void flood(Group group) {
        group.offer(() -> flood(group));
    }
}
