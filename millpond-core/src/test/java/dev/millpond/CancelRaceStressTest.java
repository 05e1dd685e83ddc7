package dev.millpond;

import static dev.millpond.support.Tasks.NOTHING;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.millpond.support.Gate;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CancelRaceStressTest extends StressFixture {

    @Test
    void theInterruptOfACancelNeverReachesTheNextTask() {
        Pool pool = pool(1, 1);
        repeat(random -> {
            long work = random.nextLong(2_000);
            var started = new AtomicBoolean();
            Job<?> target = pool.submit(() -> {
                started.set(true);
                spin(work);
            });
            var cancelReturned = new AtomicBoolean();
            Job<Boolean> next = pool.submit(() -> {
                awaitFlag(cancelReturned);
                return Thread.interrupted();
            });

            awaitFlag(started);
            spin(random.nextLong(2_000));
            target.cancel(true);
            cancelReturned.set(true);
            assertThat(next.get()).as("the next task was interrupted").isFalse();
        });
    }

    @Test
    void aSlowInterruptIsAwaitedBeforeTheNextTaskStarts() throws Exception {
        Gate taskEnd = gate();
        Pool pool = build(Pool.builder().threads(1, 1).threadFactory(task -> new Thread(task) {
            @Override
            public void interrupt() {
                taskEnd.open();
                spin(MILLISECONDS.toNanos(20));
                super.interrupt();
            }
        }));
        Job<?> target = pool.submit(taskEnd::hold);
        taskEnd.awaitArrivals(1);
        var cancelReturned = new AtomicBoolean();
        Job<Boolean> next = pool.submit(() -> {
            awaitFlag(cancelReturned);
            return Thread.interrupted();
        });

        assertThat(target.cancel(true)).isTrue();
        cancelReturned.set(true);
        assertThat(next.get()).as("the next task was interrupted").isFalse();
    }

    @Test
    void racingCancelsWaitersAndStagesAgreeOnOneOutcome() {
        Pool pool = pool(2, 2);
        repeat(random -> {
            List<Job<?>> jobs = Stream.<Job<?>>generate(
                            () -> pool.schedule(NOTHING, random.nextLong(500_000), NANOSECONDS))
                    .limit(200)
                    .toList();
            var wins = new AtomicInteger();
            onThreads(3, random, share -> {
                for (Job<?> job : jobs) {
                    CompletableFuture<?> stage = job.stage().toCompletableFuture();
                    if (share.nextInt(3) == 0 && job.cancel(share.nextBoolean())) {
                        wins.incrementAndGet();
                    }
                    boolean getThrew = catchThrowable(job::get) != null;
                    boolean stageThrew = catchThrowable(stage::get) != null;
                    assertThat(List.of(getThrew, stageThrew)).containsOnly(job.isCancelled());
                }
            });
            assertThat(jobs.stream().filter(Job::isCancelled).count()).isEqualTo(wins.get());
        });
    }

    /** Spins at first, to stay in step with the other thread, and leaves any interrupt as it is. */
    private static void awaitFlag(AtomicBoolean flag) {
        for (int spins = 0; !flag.get(); spins++) {
            if (spins > 10_000) {
                LockSupport.parkNanos(1_000);
            }
        }
    }
}
