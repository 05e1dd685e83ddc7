package dev.millpond;

import static dev.millpond.support.Eventually.awaitZero;
import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Ledger;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExactlyOnceStressTest extends StressFixture {

    @ParameterizedTest
    @CsvSource({"1, 1", "8, 8", "0, 16"})
    void manyProducersLoseNoTaskAndRunNoneTwice(int min, int max) {
        repeat(random -> {
            int chunkSize = 1 << random.nextInt(1, 11);
            Pool pool = build(Pool.builder().threads(min, max).tuning(tuning -> tuning.withChunkSize(chunkSize)));
            var ledger = new Ledger(pool);
            onThreads(8, random, share -> {
                for (int i = 0; i < 2_000; i++) {
                    ledger.submitOne(share);
                }
            });
            // Shutting down wakes every worker, which would hide a lost wake-up.
            eventually(() -> assertThat(pool.snapshot())
                    .extracting(Snapshot::pending, Snapshot::scheduled)
                    .containsOnly(0L));
            finish(pool);
            ledger.assertBalanced();
        });
    }

    @Test
    void aTreeOfTasksThatSpawnTasksHasEveryLeafOnce() {
        repeat(random -> {
            Pool pool = pool(0, random.nextInt(1, 9));
            int depth = 14;
            var visits = new AtomicIntegerArray(1 << depth);
            var leaves = new CountDownLatch(visits.length());
            pool.execute(() -> split(pool, 0, visits.length(), leaf -> {
                visits.incrementAndGet(leaf);
                leaves.countDown();
            }));
            awaitZero(leaves);
            finish(pool);
            assertThat(IntStream.range(0, visits.length()).map(visits::get).distinct())
                    .containsExactly(1);
        });
    }

    @Test
    void aOneThreadPoolKeepsEachProducersOrderWhileCancelledTasksAreSwept() {
        repeat(random -> {
            Pool pool = build(Pool.builder().threads(1, 1).tuning(tuning -> tuning.withChunkSize(8)));
            onThreads(4, random, share -> {
                List<Integer> ran = new ArrayList<>();
                for (int i = 0; i < 500; i++) {
                    int number = i;
                    pool.execute(() -> ran.add(number));
                    for (int dead = share.nextInt(20); dead > 0; dead--) {
                        pool.submit(NOTHING).cancel(false);
                    }
                }
                pool.submit(NOTHING).get();
                assertThat(ran).hasSize(500).isSorted();
            });
            finish(pool);
        });
    }

    private static void split(Pool pool, int from, int size, IntConsumer leaf) {
        if (size == 1) {
            leaf.accept(from);
        } else {
            pool.execute(() -> split(pool, from, size / 2, leaf));
            pool.execute(() -> split(pool, from + size / 2, size / 2, leaf));
        }
    }
}
