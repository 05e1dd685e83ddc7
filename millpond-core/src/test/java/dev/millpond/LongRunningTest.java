package dev.millpond;

import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.support.ObservedClock;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** The clock stands still and the callbacks compute, so the pool can never notice a stall: only the hint can help. */
class LongRunningTest extends SizingFixture {
    private static final int MAX_WORKERS = 3;

    private final Pool pool =
            build(onProcessors(1).threads(0, MAX_WORKERS).tuning(tuning -> tuning.withClock(new ObservedClock())));
    private final Group reports = pool.group("reports").longRunning(true).build();
    private final AtomicInteger started = new AtomicInteger();

    @Test
    void withoutTheHintOtherWorkWaits() {
        compute(pool.group("plain").build(), 1);
        assertHeldUp(pool.submit(NOTHING));
    }

    @Test
    void withItThePoolSuppliesAnotherWorkerForEachCallback() throws Exception {
        compute(reports, MAX_WORKERS - 1);
        pool.submit(NOTHING).get();
        pool.group("other").build().submit(NOTHING).get();
        assertThat(pool.snapshot().workers()).isEqualTo(MAX_WORKERS);
    }

    @Test
    void workThatWasWaitingBeforeTheCallbackBeganIsServedToo() throws Exception {
        Job<Job<?>> both = pool.submit(() -> {
            reports.execute(this::computeUntilInterrupted);
            return pool.group("other").build().submit(NOTHING);
        });
        both.get().get();
        eventually(() -> assertThat(started).hasValue(1));
    }

    @Test
    void aChildInheritsTheHint() throws Exception {
        compute(reports.group("child").build(), 1);
        assertThat(pool.submit(() -> "served").get()).isEqualTo("served");
    }

    @Test
    void theMaximumStillHolds() {
        compute(reports, MAX_WORKERS);
        assertHeldUp(pool.submit(NOTHING));
        assertThat(pool.snapshot().peakWorkers()).isEqualTo(MAX_WORKERS);
    }

    @Test
    void theExtraWorkerIsNotKeptBusyOnceTheCallbackHasReturned() throws Exception {
        reports.submit(NOTHING).get();
        awaitIdle(pool);
        compute(pool, 1);
        assertHeldUp(pool.submit(NOTHING));
    }

    private void compute(Group group, int callbacks) {
        for (int i = 0; i < callbacks; i++) {
            group.execute(this::computeUntilInterrupted);
        }
        eventually(() -> assertThat(started).hasValue(callbacks));
    }

    private void computeUntilInterrupted() {
        started.incrementAndGet();
        while (!Thread.currentThread().isInterrupted()) {
            Thread.onSpinWait();
        }
    }

    private static void assertHeldUp(Job<?> job) {
        assertThatThrownBy(() -> job.get(50, MILLISECONDS)).isInstanceOf(TimeoutException.class);
    }
}
