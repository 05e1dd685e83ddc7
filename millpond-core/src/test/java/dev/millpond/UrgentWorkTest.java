package dev.millpond;

import static dev.millpond.support.Eventually.eventually;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Fixture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A self-sizing pool does not make up for long computations, except for work of a higher priority. */
class UrgentWorkTest extends Fixture {
    private static final int URGENT_TASKS = 30;

    @ParameterizedTest
    @CsvSource({"LOW, NORMAL", "LOW, HIGH", "NORMAL, HIGH"})
    void itGetsAWorkerThatStartsNoMoreComputations(Priority computing, Priority urgent) throws Exception {
        Pool pool = build(Pool.builder().tuning(tuning -> tuning.withProcessors(1)));
        Group jobs = pool.group("jobs").priority(computing).build();
        Group requests = pool.group("requests").priority(urgent).build();
        AtomicInteger started = new AtomicInteger();
        for (int job = 0; job < 1_000; job++) {
            jobs.execute(() -> {
                started.incrementAndGet();
                while (!Thread.interrupted()) {
                    Thread.onSpinWait();
                }
            });
        }
        eventually(() -> assertThat(started).hasValueGreaterThanOrEqualTo(2));

        for (int request = 0; request < URGENT_TASKS; request++) {
            assertThat(requests.submit(() -> "served").get(30, SECONDS)).isEqualTo("served");
        }
        assertThat(started).as("computations started").hasValueLessThan(URGENT_TASKS / 2);
    }
}
