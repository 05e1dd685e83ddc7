package dev.millpond;

import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static java.time.Duration.ofMillis;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import dev.millpond.support.Threads;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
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

    @Test
    void aLoopIsNotHeldBehindLongPoolTasksThatFollowManyTinyOnes() throws Exception {
        Pool pool = pool(1, 1);
        Group loop = loop(pool);
        var longStarts = new AtomicInteger();
        Gate gate = occupy(pool, 1);
        for (int i = 0; i < 100_000; i++) {
            pool.execute(NOTHING);
        }
        Job<Job<Integer>> lastTiny = pool.submit(() -> loop.submit(longStarts::get));
        for (int i = 0; i < 300; i++) {
            pool.execute(() -> {
                longStarts.incrementAndGet();
                Threads.spin(300_000);
            });
        }
        gate.open();

        assertThat(lastTiny.get().get()).isLessThanOrEqualTo(4);
    }

    @Test
    void aTaskThatKeepsPostingTheNextGivesWayToASiblingUnderASharedLimit() throws Exception {
        Group parent = loop(pool(2, 2));
        Group sibling = loop(parent);
        var runs = new AtomicInteger();
        var runsSeenBySibling = new CompletableFuture<Integer>();
        flood(loop(parent), () -> {
            if (runs.incrementAndGet() == 10) {
                sibling.execute(() -> runsSeenBySibling.complete(runs.get()));
            }
        });

        assertThat(runsSeenBySibling.get(30, SECONDS)).isBetween(10, 11);
    }

    @Test
    void aTaskThatKeepsPostingTheNextStopsAtAPause() throws Exception {
        Group loop = loop(pool(2, 2));
        var runs = new AtomicInteger();
        Gate tenth = gate();
        flood(loop, () -> {
            if (runs.incrementAndGet() == 10) {
                tenth.hold();
            }
        });
        tenth.awaitArrivals(1);

        loop.pause();
        tenth.open();
        eventually(() -> assertThat(loop.snapshot().completed()).isGreaterThanOrEqualTo(10));
        GroupContract.allowStrayStarts();
        assertThat(runs).hasValue(10);

        loop.resume();
        eventually(() -> assertThat(runs).hasValueGreaterThan(10));
    }

    private static Group loop(Group parent) {
        return parent.group("loop").limit(1).build();
    }

    private static void flood(Group group) {
        flood(group, NOTHING);
    }

    private static void flood(Group group, Runnable eachRun) {
        group.offer(() -> {
            eachRun.run();
            flood(group, eachRun);
        });
    }
}
