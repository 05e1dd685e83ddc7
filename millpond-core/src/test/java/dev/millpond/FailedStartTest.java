package dev.millpond;

import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.millpond.support.Batch;
import dev.millpond.support.Failures;
import dev.millpond.support.Gate;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Four workers are blocked, a hundred tasks wait, and the system has no more threads to give. */
class FailedStartTest extends SizingFixture {
    private static final int WORKERS = 4;
    private static final int TASKS = 100;

    private final OutOfMemoryError noThreads = new OutOfMemoryError("unable to create native thread");
    private final AtomicInteger failedStarts = new AtomicInteger();
    private final List<Thread> started = new CopyOnWriteArrayList<>();
    private final List<Thread> reporters = new CopyOnWriteArrayList<>();
    private final Failures failures = new Failures();
    private volatile boolean exhausted;

    private Pool pool;
    private Gate gate;
    private Batch waiting;

    @BeforeEach
    void runOutOfThreads() {
        log.expectRecords();
        pool = build(onProcessors(WORKERS)
                .threads(WORKERS, 64)
                .threadFactory(FallibleThread::new)
                .errorHandler((task, failure) -> {
                    reporters.add(Thread.currentThread());
                    failures.onFailure(task, failure);
                }));
        exhausted = true;
        gate = occupy(pool, WORKERS);
        waiting = Batch.submit(pool, TASKS, gate::hold);
        awaitMoreFailedStarts();
    }

    @Test
    void theWorkersThatExistFinishTheWorkAndTheTimers() throws Exception {
        Job<String> timer = pool.schedule(() -> "fired", 1, MILLISECONDS);
        gate.open();
        waiting.await();
        assertThat(timer.get()).isEqualTo("fired");
        assertThat(pool.schedule(() -> "later", 10, MILLISECONDS).get()).isEqualTo("later");

        finish(pool);
        assertThat(pool.snapshot())
                .extracting(Snapshot::accepted, Snapshot::completed, Snapshot::failed, Snapshot::peakWorkers)
                .containsExactly(WORKERS + TASKS + 2L, WORKERS + TASKS + 2L, 0L, WORKERS);
    }

    @Test
    void threadsThatDidNotStartAreNotCounted() {
        eventually(() -> assertThat(pool.snapshot())
                .extracting(Snapshot::workers, Snapshot::busyWorkers, Snapshot::peakWorkers, Snapshot::pending)
                .containsExactly(WORKERS, WORKERS, WORKERS, (long) TASKS));
    }

    @Test
    void aRunOfFailuresIsLoggedOnceAndHandledOnceByAWorker() throws Exception {
        assertThat(log.records())
                .singleElement()
                .extracting(LogRecord::getLevel, LogRecord::getThrown)
                .containsExactly(Level.WARNING, noThreads);

        gate.open();
        assertThat(failures.awaitOnly().cause()).isSameAs(noThreads);
        assertThat(reporters).isSubsetOf(started);
    }

    @Test
    void growthResumesWithNoFurtherSubmissionAndReachesTheMaximum() {
        exhausted = false;
        gate.awaitArrivals(64);
        assertThat(started).hasSize(64);
    }

    @Test
    void aSecondRunOfFailuresIsLoggedToo() {
        exhausted = false;
        gate.awaitArrivals(64);
        int logged = log.records().size();

        exhausted = true;
        pool.setThreads(WORKERS, 128);
        awaitMoreFailedStarts();
        assertThat(log.records()).hasSize(logged + 1);
    }

    @Test
    void aRaisedMinimumThatCannotStartThrowsAndLeavesTheLimitsAsTheyWere() {
        assertThatIllegalStateException()
                .isThrownBy(() -> pool.setThreads(8, 16))
                .withCause(noThreads);
        assertThat(pool).extracting(Pool::minThreads, Pool::maxThreads).containsExactly(WORKERS, 64);
    }

    @Test
    void nestedWaitsFinishOnTheWorkersThatExist() throws Exception {
        Batch parents =
                Batch.submit(pool, 4 * WORKERS, () -> pool.submit(NOTHING).get());
        gate.open();
        parents.await();
        assertThat(started).hasSize(WORKERS);
    }

    @Test
    void aShutdownStillFinishesTheWork() throws Exception {
        pool.shutdown();
        gate.open();
        finish(pool);
        assertThat(pool.snapshot().completed()).isEqualTo(WORKERS + TASKS);
    }

    private void awaitMoreFailedStarts() {
        int goal = failedStarts.get() + 3;
        eventually(() -> assertThat(failedStarts).hasValueGreaterThanOrEqualTo(goal));
    }

    private final class FallibleThread extends Thread {
        FallibleThread(Runnable body) {
            super(body);
        }

        @Override
        public synchronized void start() {
            if (exhausted) {
                failedStarts.incrementAndGet();
                throw noThreads;
            }
            started.add(this);
            super.start();
        }
    }
}
