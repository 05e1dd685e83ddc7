package dev.millpond;

import static dev.millpond.support.Eventually.awaitZero;
import static dev.millpond.support.Eventually.eventually;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Caller;
import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass(name = "{0}")
@EnumSource(LoopOrderTest.Kind.class)
class LoopOrderTest extends Fixture {
    enum Kind {
        LOOP,
        PINNED_LOOP,
        LOOP_IN_A_LIMITED_GROUP,
        POOL_WITH_A_LIMIT_OF_ONE
    }

    private final Group loop;
    // Plain, so that only the loop orders the writes to it.
    private final List<Integer> ran = new ArrayList<>();

    LoopOrderTest(Kind kind) {
        loop = switch (kind) {
            case LOOP -> pool(3, 3).group("loop").limit(1).build();
            case PINNED_LOOP -> pool(3, 3).group("loop").pinned("pinned").build();
            case LOOP_IN_A_LIMITED_GROUP ->
                pool(3, 3)
                        .group("parent")
                        .limit(2)
                        .build()
                        .group("loop")
                        .limit(1)
                        .build();
            case POOL_WITH_A_LIMIT_OF_ONE -> build(Pool.builder().threads(3, 3).limit(1));
        };
    }

    @Test
    void tasksRunInPostingOrderHoweverTheyAreHandedOver() throws Exception {
        for (int i = 0; i < 12_000; i++) {
            switch (i % 6) {
                case 0 -> loop.post(record(i));
                case 1 -> loop.execute(record(i));
                case 2 -> loop.submit(record(i));
                case 3 -> loop.put(record(i));
                case 4 -> loop.postAfter(Duration.ZERO, record(i));
                default -> loop.schedule(record(i), 0, SECONDS);
            }
        }
        assertRanInOrder(12_000);
    }

    @Test
    void orderHoldsAcrossPostersAndTheLoopIsOneOfThem() throws Exception {
        var next = new AtomicInteger();
        Runnable postNext = () -> loop.post(record(next.getAndIncrement()));
        loop.submit(() -> {
                    for (int i = 0; i < 20; i++) {
                        postNext.run();
                        Caller.start(Executors.callable(postNext)).result();
                    }
                    return null;
                })
                .get();
        assertRanInOrder(40);
    }

    @Test
    void delayedPostsRunByDeadline() throws Exception {
        for (int i = 0; i < 2_000; i++) {
            loop.postAfter(ofMillis(5), record(i));
        }
        assertRanInOrder(2_000);
    }

    @Test
    void postsAndTimersFromManyThreadsNeverOverlapAndSeeEachOthersWrites() throws Exception {
        var runs = new AtomicInteger();
        var inside = new AtomicInteger();
        var overlaps = new AtomicInteger();
        Runnable task = () -> {
            overlaps.addAndGet(inside.getAndIncrement());
            ran.add(ran.size());
            if (runs.incrementAndGet() % 50 == 0) {
                LockSupport.parkNanos(100_000);
            }
            inside.decrementAndGet();
        };
        Callable<Long> poster = () -> {
            for (int i = 0; i < 500; i++) {
                loop.post(task);
                loop.postAfter(ofNanos(i * 10_000L), task);
            }
            return loop.postEvery(ofMillis(1), task);
        };
        for (Caller<Long> caller :
                Stream.generate(() -> Caller.start(poster)).limit(3).toList()) {
            caller.result();
        }
        eventually(() -> assertThat(runs).as("runs, some of them repeats").hasValueGreaterThan(3_010));

        finish(loop);
        assertThat(overlaps).hasValue(0);
        assertRanInOrder(runs.get());
    }

    @Test
    void anEndlessFloodDoesNotStarveTimers() throws Exception {
        for (int i = 0; i < 1_000; i++) {
            loop.execute(this::flood);
        }
        var delayed = new CountDownLatch(1);
        var repeats = new CountDownLatch(3);
        loop.postAfter(ofMillis(1), delayed::countDown);
        loop.postEvery(ofMillis(1), repeats::countDown);
        awaitZero(delayed);
        awaitZero(repeats);
    }

    @Test
    void aDueTimerDoesNotWaitOutABacklog() throws Exception {
        Gate gate = occupy(loop, 1);
        for (int i = 0; i < 10_000; i++) {
            loop.post(record(i));
        }
        Job<Integer> postsBeforeTimer = loop.schedule(ran::size, 1, MILLISECONDS);
        eventually(() -> assertThat(loop.snapshot().pending()).isEqualTo(10_001));

        gate.open();
        assertThat(postsBeforeTimer.get()).isLessThan(1_000);
    }

    private void flood() {
        loop.offer(this::flood);
    }

    private Runnable record(int number) {
        return () -> ran.add(number);
    }

    private void assertRanInOrder(int count) throws InterruptedException {
        finish(loop);
        assertThat(ran).hasSize(count).isSorted();
    }
}
