package dev.millpond;

import static dev.millpond.support.Eventually.awaitTermination;
import static dev.millpond.support.Tasks.NOTHING;
import static dev.millpond.support.Tasks.throwing;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.support.Failures;
import dev.millpond.support.Fixture;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

/** Each deliberate difference from {@code ScheduledThreadPoolExecutor}, asserted on both sides. */
class JdkDifferencesTest extends Fixture {
    private final Failures failures = new Failures();
    private final List<Throwable> uncaughtOnJdk = new CopyOnWriteArrayList<>();
    private final Pool pool = build(Pool.builder().threads(1, 1).errorHandler(failures));
    private final ScheduledThreadPoolExecutor jdk = own(new ScheduledThreadPoolExecutor(1, task -> {
        var thread = new Thread(task);
        thread.setUncaughtExceptionHandler((ignored, failure) -> uncaughtOnJdk.add(failure));
        return thread;
    }));

    @Test
    void shutdownNowReturnsAnExecutedTaskAsItWasGiven() {
        assertThat(dropOne(pool, executor -> executor.execute(NOTHING))).isSameAs(NOTHING);
        assertThat(dropOne(jdk, executor -> executor.execute(NOTHING))).isNotSameAs(NOTHING);
    }

    @Test
    void shutdownNowCancelsTheFuturesThatItReturns() {
        assertThat((Future<?>) dropOne(pool, executor -> executor.submit(NOTHING)))
                .isCancelled();
        assertThat((Future<?>) dropOne(jdk, executor -> executor.submit(NOTHING)))
                .isNotDone();
    }

    @Test
    void shutdownNowCancelsAnExecutedTaskThatIsAFuture() {
        var onPool = new FutureTask<>(NOTHING, null);
        var onJdk = new FutureTask<>(NOTHING, null);
        dropOne(pool, executor -> executor.execute(onPool));
        dropOne(jdk, executor -> executor.execute(onJdk));

        assertThat(onPool).isCancelled();
        assertThat(onJdk).isNotDone();
    }

    @Test
    void theFailureOfAnExecutedTaskIsReported() throws Exception {
        var failure = new IllegalStateException();
        for (ExecutorService executor : List.of(pool, jdk)) {
            executor.execute(throwing(failure));
            finish(executor);
        }
        assertThat(failures.awaitOnly().cause()).isSameAs(failure);
        assertThat(uncaughtOnJdk).isEmpty();
    }

    @Test
    void theFailureThatEndsASeriesIsReported() throws Exception {
        var failure = new IllegalStateException();
        for (ScheduledExecutorService executor : List.of(pool, jdk)) {
            assertThatThrownBy(executor.scheduleAtFixedRate(throwing(failure), 0, 1, HOURS)::get)
                    .cause()
                    .isSameAs(failure);
            finish(executor);
        }
        assertThat(failures.awaitOnly().cause()).isSameAs(failure);
        assertThat(uncaughtOnJdk).isEmpty();
    }

    @Test
    void aCancelledTimerIsRemovedAtOnce() {
        pool.schedule(NOTHING, 1, HOURS).cancel(false);
        jdk.schedule(NOTHING, 1, HOURS).cancel(false);

        assertThat(pool.snapshot().scheduled()).isZero();
        assertThat(pool.shutdownNow()).isEmpty();
        assertThat(jdk.shutdownNow()).hasSize(1);
    }

    @Test
    void aTimerCancelledAfterShutdownDoesNotDelayTermination() throws Exception {
        for (ScheduledExecutorService executor : List.of(pool, jdk)) {
            Future<?> timer = executor.schedule(NOTHING, 1, HOURS);
            executor.shutdown();
            timer.cancel(false);
        }
        awaitTermination(pool);
        assertThat(jdk.awaitTermination(20, MILLISECONDS)).isFalse();
    }

    @Test
    void theBacklogHasALimit() {
        Pool limited = build(
                Pool.builder().tuning(tuning -> tuning.withPendingLimit(10).withChunkSize(1)));
        for (int i = 0; i < 10; i++) {
            limited.schedule(NOTHING, 1, HOURS);
        }
        assertThatThrownBy(() -> limited.execute(NOTHING)).isInstanceOf(RejectedExecutionException.class);
        assertThat(jdk.getQueue().remainingCapacity()).isEqualTo(Integer.MAX_VALUE);
    }

    @Test
    void onlyThePoolCanRunAJob() {
        var runs = new AtomicInteger();
        assertThatIllegalStateException().isThrownBy(((Runnable) pool.schedule(runs::incrementAndGet, 1, HOURS))::run);
        assertThat(runs).hasValue(0);

        ((Runnable) jdk.schedule(runs::incrementAndGet, 1, HOURS)).run();
        assertThat(runs).hasValue(1);
    }

    @Test
    void theMinimumIsStartedUpFront() {
        assertThat(pool.snapshot().workers()).isOne();
        assertThat(jdk.getPoolSize()).isZero();
    }

    @Test
    void aThreadFactoryThatGivesNoThreadFailsConstruction() {
        ThreadFactory refusing = task -> null;
        assertThatIllegalStateException()
                .isThrownBy(() -> build(Pool.builder().threads(1, 1).threadFactory(refusing)));

        var stranded = own(new ScheduledThreadPoolExecutor(1, refusing));
        stranded.execute(NOTHING);
        assertThat(stranded.getPoolSize()).isZero();
        assertThat(stranded.getQueue()).hasSize(1);
    }

    @Test
    void workersInheritNoThreadLocalFromASubmitter() throws Exception {
        Pool lazy = pool(0, 1);
        var user = new InheritableThreadLocal<String>();
        user.set("submitter");
        assertThat(lazy.submit(user::get).get()).isNull();
        assertThat(jdk.submit(user::get).get()).isEqualTo("submitter");
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_19)
    void closeFromThePoolsOwnTaskThrowsWhereTheJdkWaitsForItself() throws Exception {
        assertThatThrownBy(pool.submit(() -> pool.close())::get).hasCauseInstanceOf(IllegalStateException.class);

        var waitedForItself = new AtomicBoolean();
        ExecutorService watched = own(new ScheduledThreadPoolExecutor(1) {
            @Override
            public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
                // Nothing but a throw gets the worker out of the JDK's close again.
                if (!waitedForItself.getAndSet(true)) {
                    throw new CancellationException();
                }
                return super.awaitTermination(timeout, unit);
            }
        });
        Future<?> closing = watched.submit(() -> {
            ((AutoCloseable) watched).close();
            return null;
        });
        assertThatThrownBy(closing::get).hasCauseInstanceOf(CancellationException.class);
        assertThat(watched.isShutdown()).isTrue();
    }

    private Runnable dropOne(ExecutorService executor, Consumer<ExecutorService> submission) {
        occupy(executor, 1);
        submission.accept(executor);
        List<Runnable> dropped = executor.shutdownNow();
        assertThat(dropped).hasSize(1);
        return dropped.get(0);
    }
}
