package dev.millpond;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Caller;
import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Delayed;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;

class OneThreadOrderTest extends Fixture {
    private final Pool pool = pool(1, 1);
    // Written only by the worker, and read only after it has finished.
    private final List<Integer> ran = new ArrayList<>();

    @Test
    void plainAndZeroDelaySubmissionsRunInTheOrderMade() throws Exception {
        for (int i = 0; i < 5_000; i++) {
            switch (i % 4) {
                case 0 -> pool.execute(record(i));
                case 1 -> pool.schedule(record(i), 0, SECONDS);
                case 2 -> pool.submit(record(i));
                default -> pool.schedule(record(i), -i, SECONDS);
            }
        }
        assertRanInOrder(5_000);
    }

    @Test
    void orderHoldsAcrossSubmittersAndTheWorkerIsOneOfThem() throws Exception {
        var next = new AtomicInteger();
        Runnable submitNext = () -> pool.execute(record(next.getAndIncrement()));
        pool.submit(() -> {
                    for (int i = 0; i < 20; i++) {
                        submitNext.run();
                        Caller.start(Executors.callable(submitNext)).result();
                    }
                    return null;
                })
                .get();
        assertRanInOrder(40);
    }

    @Test
    void timersFromManyThreadsRunByDeadline() throws Exception {
        Gate gate = occupy(pool, 1);
        var random = new SplittableRandom(1);
        List<Job<?>> timers = new ArrayList<>();
        for (int submitter = 0; submitter < 10; submitter++) {
            Caller.start(() -> {
                        for (int i = 0; i < 100; i++) {
                            timers.add(pool.schedule(record(timers.size()), random.nextLong(1, 100_000), MICROSECONDS));
                        }
                        return null;
                    })
                    .result();
        }
        gate.open();

        finish(pool);
        assertThat(ran).hasSameSizeAs(timers).map(timers::get).isSortedAccordingTo(Delayed::compareTo);
    }

    @Test
    void timersWithOneDelayRunInArmingOrder() throws Exception {
        for (int i = 0; i < 5_000; i++) {
            pool.schedule(record(i), 5, MILLISECONDS);
        }
        assertRanInOrder(5_000);
    }

    @RepeatedTest(20)
    void shutdownNowLeavesNoGapInWhatRanAndReturnsTheRestInOrder() throws Exception {
        Gate gate = occupy(pool, 1);
        List<Runnable> tasks =
                IntStream.range(0, 100_000).mapToObj(this::record).toList();
        var started = new CountDownLatch(1);
        pool.execute(started::countDown);
        tasks.forEach(pool::execute);
        gate.open();
        started.await();

        List<Runnable> returned = pool.shutdownNow();
        finish(pool);
        assertThat(ran.equals(IntStream.range(0, ran.size()).boxed().toList()))
                .as("what ran is a prefix")
                .isTrue();
        assertThat(returned.equals(tasks.subList(ran.size(), tasks.size())))
                .as("the rest is returned")
                .isTrue();
    }

    private Runnable record(int number) {
        return () -> ran.add(number);
    }

    private void assertRanInOrder(int count) throws InterruptedException {
        finish(pool);
        assertThat(ran).hasSize(count).isSorted();
    }
}
