package dev.millpond;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Batch;
import dev.millpond.support.ForkedJvm;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Nested waits in numbers and in depth. */
class NestedLoadTest extends SizingFixture {
    /** The parent that is on this thread's stack. */
    private static final ThreadLocal<Object> PARENT = new ThreadLocal<>();

    @ParameterizedTest
    @CsvSource({"512, false", "4, true"})
    void parentsThatWaitForTheirChildrenAllFinishAndRunNoStranger(int max, boolean runChildren) throws Exception {
        Pool pool = build(onProcessors(4).threads(0, max));
        var ranByParent = new AtomicInteger();
        // Held back, so that every parent is queued ahead of every child.
        var start = gate();
        Batch parents = Batch.submit(pool, 64, () -> {
            start.hold();
            raiseFourChildren(pool, ranByParent);
        });
        start.open();
        parents.await();

        finish(pool);
        assertThat(pool.snapshot().completed()).isEqualTo(320);
        assertThat(ranByParent.get() > 0).as("a parent ran a child").isEqualTo(runChildren);
    }

    @ParameterizedTest
    @EnumSource
    void aChainFarLongerThanTheMaximumFinishes(NestedWait wait) throws Exception {
        Pool pool = pool(0, 3);
        assertThat(pool.submit(() -> chain(pool, wait, 100)).get()).isEqualTo(100);
    }

    @Test
    void workersThatRaceForTheJobsOfATreeRunEachOnce() {
        StressFixture.repeat(random -> {
            Pool pool = build(onProcessors(random.nextInt(1, 5)).threads(0, random.nextInt(2, 6)));
            int depth = random.nextInt(1, 8);
            int nodes = (2 << depth) - 1;
            var runs = new AtomicInteger();
            pool.submit(() -> tree(pool, depth, runs)).get();

            finish(pool);
            assertThat(runs).hasValue(nodes);
            assertThat(pool.snapshot())
                    .extracting(Snapshot::completed, Snapshot::cancelled, Snapshot::pending)
                    .containsExactly((long) nodes, 0L, 0L);
        });
    }

    /** In a JVM of its own, because an overflow inside a class's initialiser would spoil that class for later tests. */
    @Test
    @Tag("once")
    void nestingDeeperThanTheStackEndsEveryJob() throws Exception {
        assertThat(ForkedJvm.run(Bottomless.class, 128)).containsExactly("every job ended");
    }

    private static void raiseFourChildren(Pool pool, AtomicInteger ranByParent) throws Exception {
        assertThat(PARENT.get()).as("the parent beneath this one").isNull();
        var self = new Object();
        PARENT.set(self);
        try {
            List<Future<Object>> children = new ArrayList<>();
            for (int i = 0; i < 4; i++) {
                children.add(pool.submit(PARENT::get));
            }
            for (Future<Object> child : children) {
                if (child.get() != null) {
                    assertThat(child.get()).as("the parent beneath a child").isSameAs(self);
                    ranByParent.incrementAndGet();
                }
            }
        } finally {
            PARENT.remove();
        }
    }

    private static int chain(Pool pool, NestedWait wait, int length) throws Exception {
        return length == 0 ? 0 : 1 + wait.on(pool, () -> chain(pool, wait, length - 1));
    }

    private static Void tree(Pool pool, int depth, AtomicInteger runs) throws Exception {
        runs.incrementAndGet();
        if (depth > 0) {
            Callable<Void> branch = () -> tree(pool, depth - 1, runs);
            for (Future<Void> child : pool.invokeAll(List.of(branch, branch))) {
                child.get();
            }
        }
        return null;
    }

    /** Nests until the stack runs out, from many starting depths, so that it does so at many places in the pool. */
    static final class Bottomless {
        private final Pool pool =
                Pool.builder().threads(2, 2).stackSize(256 << 10).daemon(true).build();

        /** An array, since storing to one needs no stack. */
        private final Future<?>[] jobs = new Future<?>[100_000];

        public static void main(String[] args) throws Exception {
            for (int padding = 0; padding < 24; padding++) {
                new Bottomless().check(padding);
            }
            System.out.println("every job ended");
        }

        private void check(int padding) throws Exception {
            Job<Integer> root = pool.submit(() -> descend(0, padding));
            assertThat(root.get()).as("the depth reached").isBetween(10, jobs.length - 1);
            assertThat(pool.submit(() -> "still works").get()).isEqualTo("still works");

            finish(pool);
            assertThat(Arrays.stream(jobs).filter(Objects::nonNull)).allMatch(Future::isDone);
            Snapshot totals = pool.snapshot();
            assertThat(totals.completed() + totals.failed())
                    .as("jobs ended in %s", totals)
                    .isEqualTo(totals.accepted());
        }

        private int descend(int depth, int padding) throws InterruptedException {
            if (padding > 0) {
                return descend(depth, padding - 1);
            }
            if (pool.isShutdown()) {
                return depth;
            }
            Job<Integer> deeper = pool.submit(() -> descend(depth + 1, depth % 3));
            jobs[depth] = deeper;
            try {
                return deeper.get();
            } catch (ExecutionException overflowed) {
                return depth;
            }
        }
    }
}
