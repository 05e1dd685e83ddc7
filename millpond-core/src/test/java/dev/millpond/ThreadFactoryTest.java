package dev.millpond;

import static dev.millpond.support.Eventually.awaitTermination;
import static dev.millpond.support.Tasks.NOTHING;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import dev.millpond.support.LogCapture;
import dev.millpond.support.Threads;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ThreadFactoryTest extends Fixture {
    private final List<Thread> made = new CopyOnWriteArrayList<>();
    private final OutOfMemoryError noThreads = new OutOfMemoryError("unable to create native thread");

    enum Fault {
        THROWS,
        RETURNS_NULL,
        THREAD_DOES_NOT_START
    }

    @Test
    void everyWorkerComesFromTheFactoryAndKeepsItsName() throws Exception {
        Pool pool = build(Pool.builder().threads(1, 2).threadFactory(this::workingThread));
        occupy(pool, 1);
        Thread second = pool.submit(Thread::currentThread).get();

        assertThat(made).hasSize(2).contains(second);
        assertThat(second.getName()).isEqualTo("from the factory");
    }

    @Test
    void laterWorkersAreMadeOnAThreadThatTheSubmitterHasNotTouched() throws Exception {
        var user = new InheritableThreadLocal<String>();
        List<String> callers = new CopyOnWriteArrayList<>();
        Pool pool = build(Pool.builder().name("made").threads(1, 2).threadFactory(task -> {
            callers.add(Thread.currentThread().getName());
            return new Thread(task);
        }));
        user.set("submitter");
        occupy(pool, 1);

        assertThat(pool.submit(user::get).get()).isNull();
        assertThat(callers).containsExactly(Thread.currentThread().getName(), "made-starter");
    }

    @ParameterizedTest
    @EnumSource
    void failingToStartTheMinimumThrowsAndLeavesNoThread(Fault fault) {
        PoolBuilder builder = Pool.builder()
                .name("stillborn")
                .threads(3, 3)
                .threadFactory(task -> made.size() < 2 ? workingThread(task) : faultyThread(fault));

        Throwable thrown = catchThrowable(() -> build(builder));
        assertThat(thrown).isInstanceOf(IllegalStateException.class).hasMessageContaining("stillborn");
        if (fault != Fault.RETURNS_NULL) {
            assertThat(thrown).cause().isSameAs(noThreads);
        }
        assertThat(made).hasSize(2).noneMatch(Thread::isAlive);
        assertThat(Threads.of("stillborn")).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aLaterFailureIsLoggedAndTheWorkWaitsForARetry(Fault fault) throws Exception {
        var broken = new AtomicBoolean(true);
        Pool pool = build(Pool.builder()
                .threads(0, 1)
                .threadFactory(task -> broken.get() ? faultyThread(fault) : workingThread(task)));
        Job<String> job = pool.submit(() -> "result");
        assertThat(LogCapture.textOf(log.awaitFirst())).contains(pool.name());
        assertThat(pool.snapshot().pending()).isOne();

        broken.set(false);
        assertThat(job.get()).isEqualTo("result");
        assertThat(pool.snapshot().workers()).isOne();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aThreadThatEndsWithoutBecomingAWorkerIsLoggedAndReplaced(int min) throws Exception {
        log.expectRecords();
        var first = new AtomicBoolean(true);
        Pool pool = build(Pool.builder()
                .threads(min, 1)
                .threadFactory(task -> new Thread(first.getAndSet(false) ? () -> {} : task)));

        assertThat(pool.submit(() -> "ran").get()).isEqualTo("ran");
        assertThat(log.records().get(0).getThrown()).hasMessageContaining("ended without running");
        finish(pool);
    }

    @Test
    void existingWorkersCarryOnWhileNoMoreCanStart() throws Exception {
        Pool pool = build(Pool.builder()
                .threads(1, 4)
                .threadFactory(task -> made.isEmpty() ? workingThread(task) : faultyThread(Fault.THROWS)));
        Gate gate = occupy(pool, 1);
        Job<String> waiting = pool.submit(() -> "plain");
        assertThat(log.awaitFirst().getThrown()).isSameAs(noThreads);

        gate.open();
        assertThat(waiting.get()).isEqualTo("plain");
        assertThat(pool.schedule(() -> "delayed", 1, MILLISECONDS).get()).isEqualTo("delayed");
    }

    @Test
    void shutdownNowEndsAPoolThatNeverGotAWorker() throws Exception {
        Pool pool = build(Pool.builder().threads(0, 1).threadFactory(task -> null));
        pool.execute(NOTHING);
        log.awaitFirst();

        assertThat(pool.shutdownNow()).containsExactly(NOTHING);
        awaitTermination(pool);
    }

    @Test
    void shutdownEndsAPoolThatNeverGotAWorkerOnceItsTaskIsCancelled() throws Exception {
        Pool pool = build(Pool.builder().threads(0, 1).threadFactory(task -> null));
        Job<?> job = pool.submit(NOTHING);
        log.awaitFirst();

        job.cancel(false);
        finish(pool);
    }

    private Thread workingThread(Runnable task) {
        var thread = new Thread(task, "from the factory");
        made.add(thread);
        return thread;
    }

    private Thread faultyThread(Fault fault) {
        return switch (fault) {
            case THROWS -> throw noThreads;
            case RETURNS_NULL -> null;
            case THREAD_DOES_NOT_START ->
                new Thread() {
                    @Override
                    public synchronized void start() {
                        throw noThreads;
                    }
                };
        };
    }

    @Test
    void aSlowFactoryDoesNotKeepWorkFromAnIdleWorker() throws Exception {
        Gate insideFactory = gate();
        var made = new AtomicInteger();
        Pool pool = build(
                SizingFixture.onProcessors(1).name("slow-factory").threads(1, 2).threadFactory(body -> {
                    if (made.incrementAndGet() > 1) {
                        insideFactory.hold();
                    }
                    return new Thread(body);
                }));
        Thread first = pool.submit(Thread::currentThread).get();
        Gate busy = occupy(pool, 1);
        Job<?> queued = pool.submit(() -> {});
        insideFactory.awaitArrivals(1);
        busy.open();
        queued.get();
        // Long enough for the pool to take back the room that it made for the second worker.
        for (int round = 0; round < 50; round++) {
            Threads.awaitParked(first);
            Thread.sleep(2);
            assertThat(pool.submit(Thread::currentThread).get(30, SECONDS)).isSameAs(first);
        }
    }
}
