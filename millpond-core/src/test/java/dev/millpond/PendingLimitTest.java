package dev.millpond;

import static dev.millpond.support.Tasks.NOTHING;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The limit that a pool has by default, shrunk so that it can be reached without filling the heap. */
class PendingLimitTest extends Fixture {
    private static final int LIMIT = 500;
    private static final int CHUNK = 8;

    private final Pool pool = build(Pool.builder()
            .name("billing")
            .threads(1, 1)
            .tuning(tuning -> tuning.withPendingLimit(LIMIT).withChunkSize(CHUNK)));

    @Test
    void pendingAndDelayedTasksShareOneLimitWhichTheRefusalNames() {
        occupy(pool, 1);
        for (int i = 0; i < LIMIT / 2; i++) {
            pool.schedule(NOTHING, 1, HOURS);
        }
        assertThat(fill(() -> pool.submit(NOTHING)).size()).isBetween(LIMIT / 2 - 2 * CHUNK, LIMIT / 2 + 2 * CHUNK);
        assertThatThrownBy(() -> pool.execute(NOTHING))
                .isInstanceOf(RejectedExecutionException.class)
                .hasMessageContainingAll("billing", "limit", String.valueOf(LIMIT));
        assertThat(pool.snapshot().refused()).isEqualTo(2);
    }

    @Test
    void aRefusedTaskNeverRunsAndRoomReturnsAsTasksFinish() throws Exception {
        Gate gate = occupy(pool, 1);
        var runs = new AtomicInteger();
        List<Job<?>> accepted = fill(() -> pool.submit(runs::incrementAndGet));
        gate.open();
        accepted.get(accepted.size() - 1).get();

        for (int i = 0; i < 2 * LIMIT; i++) {
            assertThat(pool.submit(runs::get).get()).isEqualTo(accepted.size());
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1})
    void cancellingMakesRoom(long delayHours) {
        occupy(pool, 1);
        for (int round = 0; round < 3; round++) {
            List<Job<?>> accepted = fill(() -> pool.schedule(NOTHING, delayHours, HOURS));
            assertThat(accepted.size()).isBetween(LIMIT - 2 * CHUNK, LIMIT + 2 * CHUNK);
            accepted.forEach(job -> job.cancel(false));
        }
    }

    @Test
    void anAcceptedSeriesKeepsRunningInAFullPool() throws Exception {
        var runs = new Semaphore(0);
        Job<?> series = pool.scheduleAtFixedRate(runs::release, 1, 1, MILLISECONDS);
        fill(() -> pool.schedule(NOTHING, 1, HOURS));

        runs.drainPermits();
        runs.acquire(3 * CHUNK);
        assertThat(series.isDone()).isFalse();
    }

    /** Submits until the pool refuses, and gives what it accepted. */
    private static List<Job<?>> fill(Supplier<Job<?>> submission) {
        List<Job<?>> accepted = new ArrayList<>();
        assertThatExceptionOfType(RejectedExecutionException.class).isThrownBy(() -> {
            while (accepted.size() < 10 * LIMIT) {
                accepted.add(submission.get());
            }
        });
        return accepted;
    }
}
