package dev.millpond;

import static dev.millpond.support.Eventually.awaitZero;
import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static dev.millpond.support.Tasks.throwing;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.support.Failures;
import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;

class SnapshotTest extends Fixture {
    private final PoolBuilder builder = Pool.builder().errorHandler(new Failures());

    @Test
    void uptimeCountsFromConstruction() throws Exception {
        long start = System.nanoTime();
        Pool pool = build(builder);
        pool.schedule(NOTHING, 5, MILLISECONDS).get();
        Duration uptime = pool.snapshot().uptime();
        assertThat(uptime).isBetween(Duration.ofMillis(5), Duration.ofNanos(System.nanoTime() - start));
    }

    @Test
    void countsCurrentBusyAndPeakWorkers() throws Exception {
        Pool pool = build(builder.threads(3, 4).keepAlive(Duration.ofMillis(1)));
        awaitWorkers(pool, 3, 0, 3);
        Gate first = occupy(pool, 1);
        eventually(() -> assertThat(pool.snapshot().busyWorkers()).isOne());
        Gate rest = occupy(pool, 3);
        awaitWorkers(pool, 4, 4, 4);
        first.open();
        rest.open();
        awaitWorkers(pool, 3, 0, 4);
        finish(pool);
        awaitWorkers(pool, 0, 0, 4);
    }

    @Test
    void totalsAccountForEverySubmissionAtEachStep() throws Exception {
        Pool pool = build(builder.threads(1, 1));
        Gate gate = occupy(pool, 1);
        pool.execute(NOTHING);
        pool.submit(NOTHING);
        pool.schedule(NOTHING, 1, MILLISECONDS);
        pool.execute(throwing(new IOException()));
        pool.submit(throwing(new IOException()));
        pool.submit(NOTHING).cancel(false);
        pool.schedule(NOTHING, 1, HOURS).cancel(false);
        pool.schedule(NOTHING, 1, HOURS);
        awaitTotals(
                pool, "accepted 9, pending 5, scheduled 1, completed 0, failed 0, cancelled 2, expired 0, refused 0");

        gate.open();
        awaitTotals(
                pool, "accepted 9, pending 0, scheduled 1, completed 4, failed 2, cancelled 2, expired 0, refused 0");

        pool.shutdownNow();
        assertThatThrownBy(() -> pool.execute(NOTHING)).isInstanceOf(RejectedExecutionException.class);
        assertThatThrownBy(() -> pool.schedule(NOTHING, 1, HOURS)).isInstanceOf(RejectedExecutionException.class);
        awaitTotals(
                pool, "accepted 9, pending 0, scheduled 0, completed 4, failed 2, cancelled 3, expired 0, refused 2");
    }

    @Test
    void aTaskCancelledWhileItRunsCountsOnlyAsCancelled() throws Exception {
        Pool pool = build(builder);
        Gate gate = gate();
        Job<?> job = pool.submit(gate::hold);
        gate.awaitArrivals(1);
        job.cancel(true);

        finish(pool);
        awaitTotals(
                pool, "accepted 1, pending 0, scheduled 0, completed 0, failed 0, cancelled 1, expired 0, refused 0");
    }

    @Test
    void aSeriesCountsOnceWhenItEnds() throws Exception {
        Pool pool = build(builder);
        var runs = new CountDownLatch(5);
        Job<?> series = pool.scheduleAtFixedRate(runs::countDown, 0, 1, MILLISECONDS);
        pool.scheduleWithFixedDelay(throwing(new IOException()), 1, 1, MILLISECONDS);
        pool.scheduleWithFixedDelay(NOTHING, 0, 1, HOURS);
        awaitZero(runs);
        series.cancel(false);

        awaitTotals(
                pool, "accepted 3, pending 0, scheduled 1, completed 0, failed 1, cancelled 1, expired 0, refused 0");
    }

    @Test
    void totalsOutliveTheWorkersThatEarnedThem() {
        Pool pool = build(builder.threads(0, 4).keepAlive(Duration.ofMillis(1)));
        occupy(pool, 4).open();
        awaitWorkers(pool, 0, 0, 4);
        awaitTotals(
                pool, "accepted 4, pending 0, scheduled 0, completed 4, failed 0, cancelled 0, expired 0, refused 0");
    }

    private static void awaitWorkers(Pool pool, int current, int busy, int peak) {
        eventually(() -> assertThat(pool.snapshot())
                .extracting(Snapshot::workers, Snapshot::busyWorkers, Snapshot::peakWorkers)
                .containsExactly(current, busy, peak));
    }

    private static void awaitTotals(Pool pool, String expected) {
        eventually(() -> assertThat(totals(pool.snapshot())).isEqualTo(expected));
    }

    private static String totals(Snapshot now) {
        return "accepted " + now.accepted() + ", pending " + now.pending() + ", scheduled " + now.scheduled()
                + ", completed " + now.completed() + ", failed " + now.failed() + ", cancelled " + now.cancelled()
                + ", expired " + now.expired() + ", refused " + now.refused();
    }
}
