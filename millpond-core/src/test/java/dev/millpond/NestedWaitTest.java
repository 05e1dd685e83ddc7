package dev.millpond;

import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static dev.millpond.support.Tasks.throwing;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.support.Gate;
import dev.millpond.support.Threads;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When a worker that waits for a job of its own pool runs that job itself, and when it does not. */
class NestedWaitTest extends SizingFixture {
    private final AtomicInteger runs = new AtomicInteger();
    private final Callable<Integer> counted = runs::incrementAndGet;

    @ParameterizedTest
    @EnumSource
    void atTheMaximumTheWaiterRunsTheJobAndNothingElse(NestedWait wait) throws Exception {
        Pool pool = withOneFreeWorker();
        onWorker(pool, () -> {
            pool.submit(counted);
            assertThat(wait.on(pool, Thread::currentThread)).isSameAs(Thread.currentThread());
            assertThat(runs).hasValue(0);
        });
    }

    @ParameterizedTest
    @EnumSource
    void belowTheMaximumANewWorkerRunsTheJob(NestedWait wait) throws Exception {
        Pool pool = build(onProcessors(1).threads(0, 2));
        onWorker(pool, () -> assertThat(wait.on(pool, Thread::currentThread)).isNotSameAs(Thread.currentThread()));
    }

    @ParameterizedTest
    @EnumSource
    void atTheMaximumAnIdleWorkerRunsTheJob(NestedWait wait) throws Exception {
        Pool pool = pool(2, 2);
        awaitIdle(pool);
        onWorker(pool, () -> assertThat(wait.on(pool, Thread::currentThread)).isNotSameAs(Thread.currentThread()));
    }

    @ParameterizedTest
    @EnumSource
    void aWaiterThatParkedBelowTheMaximumRunsTheJobOnceThatIsReached(NestedWait wait) throws Exception {
        Gate hiring = gate();
        Gate unrelated = gate();
        var made = new AtomicInteger();
        Pool pool = build(onProcessors(1).threads(1, 3).threadFactory(body -> {
            if (made.incrementAndGet() > 1) {
                hiring.hold();
            }
            return new Thread(body);
        }));
        Waiter<Thread> waiter = parkedIn(pool, () -> {
            pool.execute(unrelated::hold);
            pool.execute(unrelated::hold);
            return wait.on(pool, Thread::currentThread);
        });
        assertThat(waiter.job().isDone()).isFalse();

        hiring.open();
        assertThat(waiter.job().get()).isSameAs(waiter.thread());
    }

    @Test
    void aDelayedJobIsRunByItsWaiterOnceItIsDue() throws Exception {
        Pool pool = withOneFreeWorker();
        onWorker(pool, () -> {
            Job<Thread> delayed = pool.schedule(Thread::currentThread, 30, MILLISECONDS);
            assertThat(delayed.get()).isSameAs(Thread.currentThread());
            assertThat(delayed.getDelay(TimeUnit.NANOSECONDS)).isNotPositive();
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aJobThatIsNotDueOrIsPeriodicIsLeftAlone(boolean periodic) throws Exception {
        Pool pool = withOneFreeWorker();
        var inner = new CompletableFuture<Job<?>>();
        Waiter<?> waiter = parkedIn(pool, () -> {
            inner.complete(
                    periodic
                            ? pool.scheduleAtFixedRate(runs::incrementAndGet, 0, 1, MILLISECONDS)
                            : pool.schedule(counted, 1, TimeUnit.HOURS));
            return inner.get().get();
        });
        pool.awaitTermination(30, MILLISECONDS);

        inner.get().cancel(false);
        assertThatThrownBy(waiter.job()::get).hasCauseInstanceOf(CancellationException.class);
        assertThat(runs).hasValue(0);
    }

    @Test
    void aJobThatAnotherWorkerHasStartedIsWaitedFor() throws Exception {
        Pool pool = pool(2, 2);
        Gate gate = gate();
        Job<String> started = pool.submit(gate::hold, "result");
        gate.awaitArrivals(1);
        Waiter<String> waiter = parkedIn(pool, started::get);

        gate.open();
        assertThat(waiter.job().get()).isEqualTo("result");
        assertThat(gate.arrivals()).isOne();
    }

    @Test
    void aJobOfAnotherPoolIsLeftToThatPool() throws Exception {
        Pool other = pool(2, 2);
        Gate otherIsBusy = occupy(other, 2);
        Waiter<Thread> waiter = parkedIn(withOneFreeWorker(), other.submit(Thread::currentThread)::get);

        otherIsBusy.open();
        assertThat(waiter.job().get()).isIn(Threads.workersOf(other));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aTimedWaitRunsNothing(int max) throws Exception {
        Pool pool = pool(max, max);
        occupy(pool, max - 1);
        onWorker(pool, () -> {
            assertThatThrownBy(() -> pool.submit(counted).get(10, MILLISECONDS)).isInstanceOf(TimeoutException.class);
            assertThatThrownBy(() -> pool.invokeAny(List.of(counted), 10, MILLISECONDS))
                    .isInstanceOf(TimeoutException.class);
            assertThat(pool.invokeAll(List.of(counted), 10, MILLISECONDS)).allMatch(Future::isCancelled);
            assertThat(runs).hasValue(0);
        });
    }

    @ParameterizedTest
    @EnumSource
    void theJobsFailureReachesTheWaiterAsUsual(NestedWait wait) throws Exception {
        Pool pool = withOneFreeWorker();
        var failure = new IllegalArgumentException("inner");
        onWorker(
                pool,
                () -> assertThatThrownBy(() -> wait.on(pool, () -> {
                            throw failure;
                        }))
                        .isInstanceOf(ExecutionException.class)
                        .cause()
                        .isSameAs(failure));
    }

    @Test
    void invokeAllRunsEveryJob() throws Exception {
        Pool pool = withOneFreeWorker();
        onWorker(
                pool,
                () -> assertThat(pool.invokeAll(List.of(counted, counted, counted)))
                        .map(Future::get)
                        .containsExactlyInAnyOrder(1, 2, 3));
    }

    @Test
    void invokeAllRunsALaterJobWhileAnotherWorkerIsInAnEarlierOne() throws Exception {
        Pool pool = pool(2, 2);
        awaitIdle(pool);
        var both = new CyclicBarrier(2);
        Callable<Integer> meet = both::await;
        onWorker(
                pool,
                () -> assertThat(pool.invokeAll(List.of(meet, meet)))
                        .map(Future::get)
                        .containsExactlyInAnyOrder(0, 1));
    }

    @Test
    void aWaiterRunsItsJobAfterAShutdownToo() throws Exception {
        Pool pool = withOneFreeWorker();
        onWorker(pool, () -> {
            Job<Thread> job = pool.submit(Thread::currentThread);
            pool.shutdown();
            assertThat(job.get()).isSameAs(Thread.currentThread());
        });
    }

    @ParameterizedTest
    @CsvSource({"1, 2", "4, 2"})
    void aChangedMaximumIsTheOneThatCounts(int oldMax, int newMax) throws Exception {
        Pool pool = pool(oldMax, oldMax);
        pool.setThreads(newMax, newMax);
        awaitWorkers(pool, newMax);
        occupy(pool, newMax - 1);
        onWorker(
                pool, () -> assertThat(pool.submit(Thread::currentThread).get()).isSameAs(Thread.currentThread()));
    }

    @Test
    void invokeAnyRunsJobsUntilOneSucceeds() throws Exception {
        Pool pool = withOneFreeWorker();
        Callable<Integer> succeedsSecond = () -> {
            int run = runs.incrementAndGet();
            if (run == 1) {
                throw new IllegalArgumentException("first");
            }
            return run;
        };
        onWorker(
                pool,
                () -> assertThat(pool.invokeAny(List.of(succeedsSecond, succeedsSecond, succeedsSecond)))
                        .isEqualTo(2));
        eventually(() -> assertThat(pool.snapshot().cancelled()).isOne());
        assertThat(runs).hasValue(2);
    }

    @Test
    void invokeAnyLeavesTheJobThatItIsRunningOnceAnotherHasSucceeded() throws Exception {
        Pool pool = pool(2, 2);
        Gate otherWorker = occupy(pool, 1);
        Gate never = gate();
        Callable<String> slow = () -> {
            otherWorker.open();
            never.hold();
            return "slow";
        };
        assertThat(pool.submit(() -> pool.invokeAny(List.of(slow, () -> "quick")))
                        .get())
                .isEqualTo("quick");
        assertThat(never.interrupts()).isOne();
    }

    @Test
    void jobsThatTheirWaiterRanAreCountedOnceAndAreNoLongerPending() throws Exception {
        Pool pool = withOneFreeWorker();
        Gate afterwards = gate();
        pool.submit(() -> {
            pool.submit(counted).get();
            pool.schedule(counted, 1, MILLISECONDS).get();
            assertThatThrownBy(pool.submit(throwing(new IllegalArgumentException()))::get)
                    .isInstanceOf(ExecutionException.class);
            pool.execute(NOTHING);
            afterwards.hold();
            return null;
        });
        afterwards.awaitArrivals(1);

        assertThat(pool.snapshot())
                .extracting(
                        Snapshot::busyWorkers,
                        Snapshot::accepted,
                        Snapshot::completed,
                        Snapshot::failed,
                        Snapshot::pending,
                        Snapshot::scheduled)
                .containsExactly(2, 6L, 2L, 1L, 1L, 0L);
        assertThat(pool.shutdownNow()).containsExactly(NOTHING);
        finish(pool);
        assertThat(pool.snapshot())
                .extracting(Snapshot::completed, Snapshot::failed, Snapshot::cancelled, Snapshot::pending)
                .containsExactly(4L, 1L, 1L, 0L);
        assertThat(runs).hasValue(2);
    }

    @ParameterizedTest
    @EnumSource
    void aOneThreadPoolRefusesTheWaitRatherThanBreakItsOrder(NestedWait wait) throws Exception {
        Pool pool = pool(1, 1);
        onWorker(pool, () -> {
            assertThatIllegalStateException()
                    .isThrownBy(() -> wait.on(pool, counted))
                    .withMessageContaining(pool.name());
            assertThat(runs).hasValue(0);
        });
        finish(pool);
        assertThat(runs).as("only a submitted job outlives the wait").hasValue(wait == NestedWait.GET ? 1 : 0);
    }

    @Test
    void aOneThreadPoolAllowsAWaitOnAJobThatHasEnded() throws Exception {
        Pool pool = pool(1, 1);
        Job<String> earlier = pool.submit(() -> "result");
        onWorker(pool, () -> assertThat(earlier.get()).isEqualTo("result"));
    }

    private record Waiter<T>(Thread thread, Job<T> job) {}

    /** Submits the task, and returns once it is waiting for something. */
    private static <T> Waiter<T> parkedIn(Pool pool, Callable<T> task) throws Exception {
        var thread = new CompletableFuture<Thread>();
        Job<T> job = pool.submit(() -> {
            thread.complete(Thread.currentThread());
            return task.call();
        });
        Threads.awaitParked(thread.get());
        return new Waiter<>(thread.get(), job);
    }
}
