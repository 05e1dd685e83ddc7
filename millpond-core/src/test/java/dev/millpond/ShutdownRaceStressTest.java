package dev.millpond;

import static dev.millpond.support.Eventually.awaitTermination;
import static dev.millpond.support.Tasks.NOTHING;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Ledger;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

class ShutdownRaceStressTest extends StressFixture {
    private static final int PRODUCERS = 3;
    private static final int TASKS_EACH = 300;

    @Test
    void aTaskRacingWithShutdownIsRefusedOrRunOrCancelled() {
        repeat(random -> race(random, (pool, ledger) -> pool.shutdown()));
    }

    @Test
    void aTaskRacingWithShutdownNowIsRefusedOrRunOrCancelledOrReturned() {
        repeat(random -> race(random, (pool, ledger) -> ledger.shutdownNow()));
    }

    @Test
    void aTaskRacingWithBothKindsOfShutdownEndsOnce() {
        repeat(random -> race(random, (pool, ledger) -> {
            pool.shutdown();
            ledger.shutdownNow();
        }));
    }

    @Test
    void noSeriesOutlivesAShutdownThatItRacesWith() {
        repeat(random -> {
            Pool pool = smallPool(random);
            List<Job<?>> series = new ArrayList<>();
            for (int i = 0; i < 8; i++) {
                long period = random.nextBoolean() ? random.nextLong(1, 100_000) : HOURS.toNanos(1);
                series.add(pool.scheduleWithFixedDelay(NOTHING, random.nextLong(100_000), period, NANOSECONDS));
            }
            spin(random.nextLong(300_000));
            if (random.nextBoolean()) {
                pool.shutdownNow();
            }
            finish(pool);

            assertThat(series).allMatch(Job::isCancelled);
            assertThat(pool.snapshot())
                    .extracting(Snapshot::accepted, Snapshot::cancelled)
                    .containsOnly(8L);
        });
    }

    /** Each producer also stops the pool at a random point, so the stops race with one another too. */
    private void race(SplittableRandom random, BiConsumer<Pool, Ledger> stop) throws Exception {
        Pool pool = smallPool(random);
        var ledger = new Ledger(pool);
        onThreads(PRODUCERS, random, share -> {
            int stopAt = share.nextInt(TASKS_EACH);
            for (int i = 0; i <= stopAt + 10; i++) {
                if (i == stopAt) {
                    stop.accept(pool, ledger);
                }
                ledger.submitOne(share);
            }
        });
        awaitTermination(pool);
        ledger.assertBalanced();
    }

    private Pool smallPool(SplittableRandom random) {
        return build(Pool.builder()
                .threads(random.nextInt(2), random.nextInt(1, 4))
                .tuning(tuning -> tuning.withChunkSize(4)));
    }
}
