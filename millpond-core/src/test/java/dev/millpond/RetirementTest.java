package dev.millpond;

import static dev.millpond.support.Eventually.awaitZero;
import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Batch;
import dev.millpond.support.ObservedClock;
import dev.millpond.support.Threads;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

/** Workers are reused while there is work for them, and retire when there is not. */
class RetirementTest extends SizingFixture {

    @Test
    void anIdleWorkerIsPreferredToANewOne() throws Exception {
        Pool pool = build(onProcessors(8));
        Thread first = pool.submit(Thread::currentThread).get();
        for (int i = 0; i < 20; i++) {
            awaitIdle(pool);
            assertThat(pool.submit(Thread::currentThread).get()).isSameAs(first);
        }
        assertThat(pool.snapshot().peakWorkers()).isOne();
    }

    @Test
    void burstsWithinTheKeepAliveStartNoNewThreads() {
        Pool pool = build(onProcessors(2));
        occupy(pool, 16).open();
        awaitIdle(pool);
        List<Thread> workers = Threads.workersOf(pool);

        for (int burst = 0; burst < 3; burst++) {
            occupy(pool, 16).open();
            awaitIdle(pool);
        }
        assertThat(Threads.workersOf(pool)).containsExactlyInAnyOrderElementsOf(workers);
    }

    @Test
    void byDefaultAWorkerRetiresAfterAMinute() {
        var clock = new ObservedClock();
        Pool pool = build(onProcessors(4).threads(1, 4).tuning(tuning -> tuning.withClock(clock)));
        occupy(pool, 4).open();
        clock.awaitAsleep(() -> Threads.workersOf(pool), Duration.ofSeconds(59));

        clock.advance(Duration.ofSeconds(59));
        clock.awaitAsleep(() -> Threads.workersOf(pool), Duration.ofMillis(1));
        assertThat(pool.snapshot().workers()).isEqualTo(4);

        clock.advance(Duration.ofSeconds(2));
        awaitWorkers(pool, 1);
    }

    /** Were the tasks dealt out in turn, a hundred workers would each get one in time to stay. */
    @Test
    void theWorkersOfASpikeRetireUnderATrickle() {
        Pool pool = build(onProcessors(4).keepAlive(Duration.ofMillis(300)));
        occupy(pool, 500).open();

        eventually(() -> {
            pool.submit(NOTHING).get();
            assertThat(pool.snapshot().workers()).isLessThanOrEqualTo(8);
        });
    }

    @Test
    void workersThatStoodDownRetireWhileTheOthersCompute() throws Exception {
        Pool pool = build(onProcessors(2).keepAlive(Duration.ofMillis(50)));
        var spike = occupy(pool, 32);
        Batch computing = Batch.backlog(pool, Computation.IN_JAVA);
        spike.open();

        eventually(() -> assertThat(pool.snapshot().workers()).isLessThanOrEqualTo(4));
        assertThat(pool.snapshot().pending()).isPositive();
        computing.stop();
    }

    @Test
    void eachOfManySingleTasksRunsThoughItArrivesAsTheLastWorkerRetires() throws Exception {
        int tasks = 10_000;
        Pool pool = build(Pool.builder().keepAlive(Duration.ofNanos(1_000)));
        Set<String> workers = ConcurrentHashMap.newKeySet();
        var random = new SplittableRandom(0);
        for (int i = 0; i < tasks; i++) {
            var ran = new CountDownLatch(1);
            pool.execute(() -> {
                workers.add(Thread.currentThread().getName());
                ran.countDown();
            });
            awaitZero(ran);
            StressFixture.spin(random.nextLong(120_000));
        }
        finish(pool);

        assertThat(pool.snapshot().completed()).isEqualTo(tasks);
        assertThat(workers.size())
                .as("workers that came and went")
                .isGreaterThan(pool.snapshot().peakWorkers());
    }
}
