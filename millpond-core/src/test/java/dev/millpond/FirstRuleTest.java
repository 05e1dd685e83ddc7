package dev.millpond;

import static dev.millpond.Cancellation.CANCELLED;
import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.support.Batch;
import dev.millpond.support.Caller;
import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import dev.millpond.support.ObservedClock;
import dev.millpond.support.Threads;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;

/** A pool that was built with no rule gets its first while it holds tasks and timers. */
class FirstRuleTest extends Fixture {
    private final ObservedClock clock = new ObservedClock();
    private final Pool pool = build(Pool.builder().threads(3, 3).tuning(tuning -> tuning.withClock(clock)));
    private final AtomicInteger runs = new AtomicInteger();
    private final Runnable counted = runs::incrementAndGet;

    @Test
    void aLimitBindsWhatWasAlreadyPendingArmedOrInAGroup() throws Exception {
        Gate gate = occupy(pool, 3);
        List<Executor> ways = List.of(
                pool,
                pool::submit,
                pool::post,
                task -> pool.schedule(task, 1, SECONDS),
                task -> pool.scheduleAtFixedRate(task, 1, 1_000, SECONDS),
                pool.group("group").build());
        Batch batch = Batch.submit(
                task -> ways.get(runs.getAndIncrement() % ways.size()).execute(task),
                120,
                () -> LockSupport.parkNanos(200_000));

        pool.setLimit(1);
        clock.advance(ofSeconds(1));
        gate.open();
        assertThat(batch.await().peak()).isOne();
    }

    @Test
    void tasksThatAreAlreadyRunningCountAgainstTheLimit() throws Exception {
        Gate gate = occupy(pool, 2);
        pool.setLimit(2);
        Job<?> next = pool.submit(counted);
        GroupContract.allowStrayStarts();
        assertThat(runs).hasValue(0);

        gate.open();
        next.get();
    }

    @Test
    void aTaskThatAWorkerIsJustTakingCountsAgainstTheLimit() throws Exception {
        for (int round = 0; round < 300; round++) {
            Pool fresh = pool(0, 4);
            var ended = new AtomicInteger();
            fresh.execute(() -> {
                LockSupport.parkNanos(1_000_000);
                ended.incrementAndGet();
            });
            fresh.execute(ended::incrementAndGet);
            Threads.spin(round * 700L);
            fresh.setLimit(1);

            assertThat(fresh.submit(ended::get).get())
                    .as("earlier tasks that had ended in round %d", round)
                    .isEqualTo(2);
            finish(fresh);
        }
    }

    @Test
    void aLimitOfOneKeepsTheOrderOfEarlierAndLaterTasks() throws Exception {
        Gate gate = occupy(pool, 3);
        List<Integer> ran = new CopyOnWriteArrayList<>();
        IntStream.range(0, 100).forEach(i -> pool.execute(() -> ran.add(i)));
        pool.setLimit(1);
        IntStream.range(100, 200).forEach(i -> pool.execute(() -> ran.add(i)));

        gate.open();
        finish(pool);
        assertThat(ran).hasSize(200).isSorted();
    }

    @Test
    void tasksThatAreAlreadyPendingCountAgainstTheCapacity() {
        occupy(pool, 3);
        Job<?> first = pool.submit(counted);
        pool.execute(NOTHING);
        pool.setCapacity(2);

        assertThat(pool.peek().map(TaskInfo::task)).containsSame(counted);
        assertThat(pool.offer(NOTHING)).isFalse();
        first.cancel(false);
        assertThat(pool.offer(NOTHING)).isTrue();
    }

    @Test
    void aPauseHoldsTheNextRunOfASeriesThatIsInARun() throws Exception {
        Gate gate = gate();
        pool.scheduleAtFixedRate(gate::hold, 0, 1, SECONDS);
        gate.awaitArrivals(1);
        pool.pause();
        clock.advance(ofSeconds(1));
        gate.open();
        eventually(() -> assertThat(pool.snapshot().pending()).isOne());
        GroupContract.allowStrayStarts();
        assertThat(gate.arrivals()).isOne();

        pool.resume();
        gate.awaitArrivals(2);
    }

    @Test
    void earlierTasksCanStillBeCancelledAndAreCountedOnce() throws Exception {
        Gate gate = occupy(pool, 3);
        List<Job<?>> jobs = List.of(
                pool.submit(counted), pool.schedule(counted, 1, HOURS), pool.scheduleAtFixedRate(counted, 1, 1, HOURS));
        List<Long> ids = List.of(pool.post(counted), pool.postAfter(ofHours(1), counted));
        pool.setLimit(2);
        assertThat(pool.snapshot())
                .extracting(Snapshot::busyWorkers, Snapshot::pending, Snapshot::scheduled)
                .containsExactly(3, 2L, 3L);

        assertThat(jobs).map(Job::tryCancel).containsOnly(CANCELLED);
        assertThat(ids).map(pool::cancel).containsOnly(CANCELLED);
        gate.open();
        finish(pool);
        assertThat(runs).hasValue(0);
        assertThat(pool.snapshot())
                .extracting(
                        Snapshot::accepted,
                        Snapshot::completed,
                        Snapshot::cancelled,
                        Snapshot::pending,
                        Snapshot::scheduled)
                .containsExactly(8L, 3L, 5L, 0L, 0L);
    }

    @Test
    void shutdownNowReturnsEarlierTasksAsItWouldHave() {
        occupy(pool, 3);
        pool.execute(counted);
        List<Object> expected = List.of(counted, pool.submit(NOTHING), pool.schedule(NOTHING, 1, HOURS));
        pool.setLimit(2);
        assertThat(List.<Object>copyOf(pool.shutdownNow())).containsExactlyInAnyOrderElementsOf(expected);
    }

    @RepeatedTest(20)
    void everyTaskRunsOnceThoughTheRuleArrivesAmidSubmissions() throws Exception {
        int each = 2_000;
        Callable<Object> submitMany = Executors.callable(() -> {
            for (int i = 0; i < each; i++) {
                pool.execute(counted);
                pool.submit(counted);
                pool.schedule(counted, 1, SECONDS);
            }
        });
        List<Caller<Object>> submitters = List.of(Caller.start(submitMany), Caller.start(submitMany));
        while (runs.get() == 0) {
            Thread.onSpinWait();
        }
        pool.setLimit(2);
        for (Caller<Object> submitter : submitters) {
            submitter.result();
        }
        clock.advance(ofSeconds(1));
        finish(pool);
        assertThat(runs).hasValue(2 * 3 * each);
        assertThat(pool.snapshot().completed()).isEqualTo(2L * 3 * each);
    }

    @Test
    void theSharedPoolTakesNoRuleButItsGroupsDo() throws Exception {
        Pool shared = Pool.shared();
        List<ThrowingCallable> calls =
                List.of(shared::pause, () -> shared.setLimit(1), () -> shared.setCapacity(1), shared::discardPending);
        assertThat(calls)
                .allSatisfy(call -> assertThatThrownBy(call).isInstanceOf(UnsupportedOperationException.class));

        Group group = own(shared.group("own").capacity(1).build());
        group.pause();
        assertThat(group.offer(NOTHING)).isTrue();
        assertThat(group.offer(NOTHING)).isFalse();
    }
}
