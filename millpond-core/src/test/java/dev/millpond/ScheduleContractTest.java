package dev.millpond;

import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static dev.millpond.support.Tasks.throwing;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.support.Gate;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Delayed;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ScheduleContractTest extends ExecutorContract {

    @Test
    void aTaskNeverStartsBeforeItsDelayHasPassed() throws Exception {
        for (long delay : new long[] {1, 999, 50_000, 999_999, 1_900_000, 12_000_000}) {
            long start = System.nanoTime();
            long ranAt = executor.schedule(System::nanoTime, delay, NANOSECONDS).get();
            assertThat(ranAt - start).isGreaterThanOrEqualTo(delay);
        }
    }

    @Test
    void aDelayedRunnableRunsOnceAndYieldsNull() throws Exception {
        var runs = new AtomicInteger();
        Runnable task = runs::incrementAndGet;
        assertThat(executor.schedule(task, 1, MILLISECONDS).get()).isNull();
        finish(executor);
        assertThat(runs).hasValue(1);
    }

    @Test
    void aDelayedFailureGoesToTheFuture() {
        var failure = new IOException();
        assertThatThrownBy(executor.schedule(throwing(failure), 1, MILLISECONDS)::get)
                .cause()
                .isSameAs(failure);
    }

    @Test
    void aZeroOrNegativeDelayMeansNowButNotOnTheCaller() throws Exception {
        for (long delay : new long[] {0, -1, Long.MIN_VALUE}) {
            ScheduledFuture<Thread> future = executor.schedule(Thread::currentThread, delay, DAYS);
            assertThat(future.getDelay(NANOSECONDS)).isNotPositive();
            assertThat(future.get()).isNotSameAs(Thread.currentThread());
        }
    }

    @Test
    void getDelayGivesTheTimeLeftInAnyUnit() {
        long start = System.nanoTime();
        ScheduledFuture<?> future = executor.schedule(NOTHING, 90, MINUTES);
        long left = future.getDelay(NANOSECONDS);
        long elapsed = System.nanoTime() - start;

        assertThat(left).isBetween(MINUTES.toNanos(90) - elapsed, MINUTES.toNanos(90));
        assertThat(future.getDelay(HOURS)).isOne();
        eventually(() -> assertThat(future.getDelay(NANOSECONDS)).isLessThan(left));
    }

    @Test
    void getDelayIsNotPositiveOnceTheTaskHasRun() throws Exception {
        ScheduledFuture<?> future = executor.schedule(NOTHING, 2, MILLISECONDS);
        future.get();
        assertThat(future.getDelay(NANOSECONDS)).isNotPositive();
    }

    @Test
    void futuresCompareByDueTime() {
        Delayed now = executor.schedule(NOTHING, 0, HOURS);
        Delayed soon = executor.scheduleAtFixedRate(NOTHING, 1, 5, HOURS);
        Delayed later = executor.schedule(NOTHING, 2, HOURS);
        Delayed distant = executor.schedule(NOTHING, 36_500, DAYS);
        List<Delayed> inOrder = List.of(now, soon, later, distant);

        for (int i = 0; i < inOrder.size(); i++) {
            for (int j = 0; j < inOrder.size(); j++) {
                assertThat(Integer.signum(inOrder.get(i).compareTo(inOrder.get(j))))
                        .as("%d against %d", i, j)
                        .isEqualTo(Integer.compare(i, j));
            }
        }
    }

    @Test
    void futuresCompareWithThoseOfAnotherExecutor() {
        var other = own(new ScheduledThreadPoolExecutor(1));
        Delayed future = executor.schedule(NOTHING, 2, HOURS);
        assertThat(future.compareTo(other.schedule(NOTHING, 1, HOURS))).isPositive();
        assertThat(future.compareTo(other.schedule(NOTHING, 3, HOURS))).isNegative();
    }

    @Test
    void hugeDelaysNeitherFireNorHoldBackANearerTask() throws Exception {
        List<ScheduledFuture<?>> distant = new ArrayList<>();
        for (TimeUnit unit : TimeUnit.values()) {
            distant.add(executor.schedule(NOTHING, Long.MAX_VALUE, unit));
            distant.add(executor.scheduleAtFixedRate(NOTHING, Long.MAX_VALUE, Long.MAX_VALUE, unit));
        }
        assertThat(executor.schedule(() -> "near", 10, MILLISECONDS).get()).isEqualTo("near");
        assertThat(distant).allSatisfy(future -> {
            assertThat(future.isDone()).isFalse();
            assertThat(future.getDelay(DAYS)).isGreaterThan(50 * 365);
        });
    }

    @Test
    void aHugeDelayDoesNotHoldBackAnOverdueTask() throws Exception {
        Gate gate = saturate();
        ScheduledFuture<String> overdue = executor.schedule(() -> "overdue", 1, MILLISECONDS);
        eventually(() -> assertThat(overdue.getDelay(MILLISECONDS)).isNegative());
        ScheduledFuture<?> distant = executor.schedule(NOTHING, Long.MAX_VALUE, NANOSECONDS);

        assertThat(overdue.compareTo(distant)).isNegative();
        gate.open();
        assertThat(overdue.get()).isEqualTo("overdue");
    }
}
