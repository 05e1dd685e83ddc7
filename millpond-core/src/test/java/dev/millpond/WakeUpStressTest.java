package dev.millpond;

import static dev.millpond.support.Eventually.awaitTermination;
import static dev.millpond.support.Eventually.awaitZero;
import static dev.millpond.support.Tasks.NOTHING;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One task at a time, so that no later submission can make up for a lost wake-up. */
class WakeUpStressTest extends StressFixture {

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void aTaskArrivingJustAsTheWorkersParkRuns(int workers) throws Exception {
        trickleInto(pool(workers, workers), 60_000);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void aTaskArrivingJustAsTheLastWorkerRetiresRuns(int max) throws Exception {
        Pool pool = build(Pool.builder().threads(0, max).keepAlive(Duration.ofNanos(50_000)));
        trickleInto(pool, 300_000);
        assertThat(pool.snapshot().peakWorkers()).isLessThanOrEqualTo(max);
    }

    @Test
    void aBurstThatNeedsEveryWorkerAtOnceGetsThem() {
        int workers = 4;
        Pool pool = build(Pool.builder().threads(1, workers).keepAlive(Duration.ofNanos(100_000)));
        repeat(random -> {
            var together = new CountDownLatch(workers);
            Callable<Void> meet = () -> {
                together.countDown();
                together.await();
                return null;
            };
            for (int i = 0; i < workers; i++) {
                pool.schedule(meet, random.nextLong(-100_000, 100_000), NANOSECONDS);
            }
            awaitZero(together);
            spin(random.nextLong(300_000));
        });
    }

    /** The submitter may be the JVM's last other thread, and may end the moment that the call returns. */
    @Test
    void aNonDaemonThreadIsAliveByTheTimeThatAFirstTimerIsArmed() {
        repeat(random -> {
            Pool pool = pool(0, 2);
            // Listing a group is quick enough to catch a gap of one thread start.
            Thread[] alive = new Thread[2 * Thread.activeCount() + 8];
            pool.schedule(NOTHING, 1, HOURS);
            int count = Thread.enumerate(alive);

            assertThat(Arrays.copyOf(alive, count))
                    .anyMatch(thread -> !thread.isDaemon() && thread.getName().startsWith(pool.name() + "-"));
            pool.shutdownNow();
            awaitTermination(pool);
        });
    }

    private static void trickleInto(Pool pool, long longestGapNanos) throws InterruptedException {
        var submitted = new AtomicLong();
        repeat(random -> {
            spin(random.nextLong(longestGapNanos));
            var ran = new CountDownLatch(1);
            if (random.nextBoolean()) {
                pool.execute(ran::countDown);
            } else {
                pool.schedule(ran::countDown, random.nextLong(longestGapNanos), NANOSECONDS);
            }
            submitted.incrementAndGet();
            awaitZero(ran);
        });
        finish(pool);
        assertThat(pool.snapshot().completed()).isEqualTo(submitted.get());
    }
}
