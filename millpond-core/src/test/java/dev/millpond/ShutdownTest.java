package dev.millpond;

import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.support.Caller;
import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import dev.millpond.support.LogCapture;
import dev.millpond.support.Tasks;
import dev.millpond.support.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What shutting down promises beyond the JDK's contract. */
class ShutdownTest extends Fixture {

    @Test
    void shutdownNowReturnsExactlyWhatNeverStartedAndReleasesEveryWaiter() throws Exception {
        Pool pool = pool(2, 2);
        pool.submit(NOTHING).get();
        occupy(pool, 2);
        pool.submit(NOTHING).cancel(false);
        List<Object> neverStarted = new ArrayList<>();
        List<Caller<?>> waiters = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            Runnable executed = Tasks.named("executed " + i, NOTHING);
            pool.execute(executed);
            Job<?> job = i % 2 == 0 ? pool.submit(NOTHING) : pool.schedule(NOTHING, 1, HOURS);
            neverStarted.addAll(List.of(executed, job));
            waiters.add(Caller.blockedIn(job::get));
        }

        assertThat(List.<Object>copyOf(pool.shutdownNow())).containsExactlyInAnyOrderElementsOf(neverStarted);
        assertThat(waiters)
                .allSatisfy(waiter -> assertThat(waiter.failure()).isInstanceOf(CancellationException.class));
    }

    @Test
    void shutdownNowReleasesTheCallersOfInvokeAllAndInvokeAny() throws Exception {
        Pool pool = pool(1, 1);
        occupy(pool, 1);
        List<Callable<String>> tasks = List.of(() -> "first", () -> "second");
        Caller<List<Future<String>>> all = Caller.blockedIn(() -> pool.invokeAll(tasks));
        Caller<String> any = Caller.blockedIn(() -> pool.invokeAny(tasks));
        eventually(() -> assertThat(pool.snapshot().pending()).isEqualTo(4));

        pool.shutdownNow();
        assertThat(all.result()).hasSize(2).allMatch(Future::isCancelled);
        assertThat(any.failure()).isInstanceOf(ExecutionException.class);
    }

    @Test
    void runningAReturnedJobDoesNothing() {
        Pool pool = pool(1, 1);
        var ran = new AtomicBoolean();
        pool.schedule(() -> ran.set(true), 1, HOURS);

        pool.shutdownNow().get(0).run();
        assertThat(ran).isFalse();
    }

    @Test
    void aRefusalNamesThePool() {
        Pool pool = build(Pool.builder().name("billing"));
        pool.shutdown();
        assertThatThrownBy(() -> pool.execute(NOTHING)).hasMessageContaining("billing");
    }

    @Test
    void aTerminatedPoolHasNoLiveThread() throws Exception {
        for (int round = 0; round < 20; round++) {
            Pool pool = pool(1, 3);
            Gate gate = occupy(pool, 3);
            pool.schedule(NOTHING, 1, MILLISECONDS);
            List<Thread> threads = Threads.of(pool.name());
            gate.open();
            pool.close();

            assertThat(threads).hasSizeGreaterThanOrEqualTo(3).noneMatch(Thread::isAlive);
            assertThat(Threads.of(pool.name())).isEmpty();
        }
    }

    @Test
    void closeFromThePoolsOwnTaskThrowsAndChangesNothing() throws Exception {
        Pool pool = pool(1, 1);
        assertThatThrownBy(pool.submit(() -> pool.close())::get).hasCauseInstanceOf(IllegalStateException.class);
        assertThat(pool.isShutdown()).isFalse();

        pool(1, 1).submit(() -> pool.close()).get();
        assertThat(pool.isTerminated()).as("closed from another pool's task").isTrue();
    }

    @Test
    void anInterruptedCloseLogsHowManyTasksItDiscarded() {
        Pool pool = pool(1, 1);
        Job<?> distant = pool.schedule(NOTHING, 1, HOURS);
        Thread.currentThread().interrupt();
        pool.close();

        assertThat(Thread.interrupted()).isTrue();
        assertThat(distant.isCancelled()).isTrue();
        assertThat(LogCapture.textOf(log.awaitFirst())).contains(pool.name(), "discarded 1");
    }

    @Test
    void aSlowCloseLogsWhatItWaitsForAndKeepsWaiting() throws Exception {
        Pool pool = build(Pool.builder()
                .name("billing")
                .threads(2, 2)
                .tuning(tuning -> tuning.withClosePatience(Duration.ofMillis(10))));
        Gate gate = occupy(pool, 2);
        List<Job<?>> distant = Stream.<Job<?>>generate(() -> pool.schedule(NOTHING, 12, HOURS))
                .limit(7)
                .toList();
        Caller<?> closer = Caller.start(Executors.callable(() -> pool.close()));

        assertThat(LogCapture.textOf(log.awaitFirst())).contains("billing", "2 running", "7 scheduled");
        assertThat(closer.isDone()).isFalse();
        assertThat(distant).noneMatch(Job::isDone);

        distant.forEach(job -> job.cancel(false));
        gate.open();
        closer.result();
        assertThat(gate.interrupts()).isZero();
    }

    @Test
    void aCompletionServiceYieldsNoUnfinishedFutureAfterShutdownNow() {
        Pool pool = pool(1, 1);
        occupy(pool, 1);
        var service = new ExecutorCompletionService<String>(pool);
        service.submit(() -> "late");

        assertThat(pool.shutdownNow()).hasSize(1);
        assertThat(service.poll()).isNull();
    }
}
