package dev.millpond;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Batch;
import dev.millpond.support.Gate;
import dev.millpond.support.LoopbackServer;
import dev.millpond.support.Step;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How far the pool grows when its workers block. */
class GrowthTest extends SizingFixture {

    @ParameterizedTest
    @CsvSource({"1, 3, 3", "2, 100, 100", "64, 100, 512"})
    void tasksThatAllWaitForOneAnotherFinish(int processors, int tasks, int max) throws Exception {
        Pool pool = build(onProcessors(processors).threads(0, max));
        var everyone = new CyclicBarrier(tasks);
        assertThat(Batch.submit(pool, tasks, everyone::await).await().peak()).isEqualTo(tasks);
    }

    @Test
    void oneWaitingTaskIsEnoughToGrow() throws Exception {
        Pool pool = build(onProcessors(2));
        occupy(pool, 2);
        assertThat(pool.submit(() -> "ran").get()).isEqualTo("ran");
    }

    @Test
    void aTimerThatFallsDueIsEnoughToGrow() throws Exception {
        Pool pool = build(onProcessors(2));
        occupy(pool, 2);
        assertThat(pool.schedule(() -> "fired", 20, TimeUnit.MILLISECONDS).get())
                .isEqualTo("fired");
    }

    @Test
    void blockedWorkersDrawNoMoreWhileNothingWaits() throws Exception {
        Pool pool = build(onProcessors(2));
        occupy(pool, 2);
        pool.awaitTermination(250, TimeUnit.MILLISECONDS);
        assertThat(pool.snapshot().peakWorkers()).isEqualTo(2);
    }

    @Test
    void aBurstOfSlowSocketReadsMostlyOverlaps() throws Exception {
        Pool pool = build(onProcessors(4).threads(0, 256));
        try (var server = new LoopbackServer(() -> Thread.sleep(1_000))) {
            assertThat(Batch.submit(pool, 200, server::call).await().peak()).isGreaterThanOrEqualTo(100);
        }
    }

    @Test
    void aBurstOfSleepsMostlyOverlapsOnOneProcessor() throws Exception {
        Pool pool = build(onProcessors(1));
        assertThat(Batch.submit(pool, 50, () -> Thread.sleep(200)).await().peak())
                .isGreaterThanOrEqualTo(16);
    }

    @Test
    void growthGoesOnForAsLongAsItFinishesMoreTasks() throws Exception {
        Batch batch = Batch.backlog(build(onProcessors(2)), () -> Thread.sleep(10));
        batch.awaitPeak(200);
        batch.stop();
    }

    @Test
    void workersThatGetStuckOneByOneAreReplacedThoughTheOtherTasksQueueForALock() throws Exception {
        Pool pool = build(onProcessors(2));
        Step underLock = holding(new ReentrantLock(true), () -> Thread.sleep(1));
        var release = new CountDownLatch(1);
        try {
            for (int stuck = 0; stuck < 6; stuck++) {
                Batch.submit(pool, 1, release::await);
                Batch.submit(pool, 50, underLock);
            }
            Batch.submit(pool, 50, underLock).await();
            assertThat(pool.snapshot().workers()).isGreaterThan(6);
        } finally {
            release.countDown();
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void workersThatWaitForAClassInitializerAreReplaced() throws Exception {
        Pool pool = build(onProcessors(1));
        Batch users = Batch.submit(pool, 6, SlowToInitialize::use);
        try {
            assertThat(pool.submit(() -> "ran").get()).isEqualTo("ran");
        } finally {
            MAY_INITIALIZE.complete(null);
        }
        users.await();
    }

    private static final CompletableFuture<Void> MAY_INITIALIZE = new CompletableFuture<>();

    private static final class SlowToInitialize {
        static {
            MAY_INITIALIZE.join();
        }

        static void use() {}
    }

    @Test
    void stuckWorkersAreReplacedWhileAnotherKeepsFinishingTasks() throws Exception {
        int processors = 8;
        Pool pool = build(onProcessors(processors));
        Gate stuck = occupy(pool, processors - 1);

        Batch others = Batch.backlog(pool, Computation.IN_JAVA);
        others.awaitPeak(processors);
        others.stop();
        assertThat(stuck.interrupts()).isZero();
    }
}
