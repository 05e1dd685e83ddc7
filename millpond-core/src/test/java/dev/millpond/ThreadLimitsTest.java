package dev.millpond;

import static dev.millpond.support.Eventually.eventually;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.millpond.support.Batch;
import dev.millpond.support.Gate;
import dev.millpond.support.Ledger;
import dev.millpond.support.Threads;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The minimum and the maximum: their defaults, and changing them while the pool runs. */
class ThreadLimitsTest extends SizingFixture {

    @Test
    void aDefaultPoolGrowsFromNoWorkersTo512() throws Exception {
        Pool pool = own(Pool.create());
        assertLimits(pool, 0, 512);
        assertThat(Threads.of(pool.name())).isEmpty();
        assertGrowsToExactly(pool, 512);
    }

    @Test
    void aDefaultPoolComputesOnAboutAsManyWorkersAsTheJvmHasProcessors() throws Exception {
        int processors = Math.min(512, Runtime.getRuntime().availableProcessors());
        Batch batch = Batch.backlog(own(Pool.create()), Computation.IN_JAVA);
        batch.awaitPeak(processors);
        assertThat(batch.peakOverNext(200)).isLessThanOrEqualTo(2 * (processors + 2));
        batch.stop();
    }

    @Test
    void aLoweredMinimumLeavesNoRoomForMoreComputations() throws Exception {
        Pool pool = build(onProcessors(2).threads(40, 512));
        pool.setThreads(0, 512);
        assertThat(Batch.submit(pool, 200, Computation.IN_JAVA).await().peak()).isLessThanOrEqualTo(8);
    }

    @Test
    void aPoolGrowsAgainAfterItsSupervisorLeftWhileSizingAndItWasFixedForAWhile() throws Exception {
        Pool pool = build(onProcessors(1).keepAlive(Duration.ofMillis(1)));
        occupy(pool, 3).open();
        eventually(() -> assertThat(Threads.of(pool.name())).isEmpty());

        pool.setThreads(2, 2);
        pool.setThreads(2, 8);
        assertGrowsToExactly(pool, 8);
    }

    @Test
    void largeLimitsWork() throws Exception {
        Pool pool = build(onProcessors(2).threads(128, 1_024));
        assertLimits(pool, 128, 1_024);
        assertThat(Threads.workersOf(pool)).hasSize(128);
        assertGrowsToExactly(pool, 1_024);
    }

    @Test
    void aRaisedMinimumIsStartedBeforeTheCallReturnsAndOutlastsTheKeepAlive() throws Exception {
        Pool pool = build(onProcessors(2).threads(1, 4).keepAlive(Duration.ofMillis(1)));
        pool.setThreads(6, 8);
        assertLimits(pool, 6, 8);
        assertThat(Threads.workersOf(pool)).hasSize(6);

        pool.awaitTermination(50, MILLISECONDS);
        assertThat(Threads.workersOf(pool)).hasSize(6);
    }

    @ParameterizedTest
    @CsvSource({"1, 2", "2, 2", "2, 64"})
    void aRaisedMaximumStartsWaitingTasksWithNoFurtherSubmission(int oldMax, int processors) {
        Pool pool = build(onProcessors(processors).threads(0, oldMax));
        Gate gate = gate();
        Batch.submit(pool, 20, gate::hold);
        gate.awaitArrivals(oldMax);

        pool.setThreads(0, 8);
        gate.awaitArrivals(8);
        assertThat(pool.snapshot().workers()).isEqualTo(8);
    }

    @Test
    void aLoweredMinimumLetsIdleWorkersRetire() {
        Pool pool = build(Pool.builder().threads(6, 6).keepAlive(Duration.ofMillis(1)));
        awaitIdle(pool);
        pool.setThreads(2, 6);
        awaitWorkers(pool, 2);
    }

    @Test
    void aLoweredMaximumRetiresIdleWorkersWithoutWaitingForTheKeepAlive() {
        Pool pool = build(Pool.builder().threads(6, 6).keepAlive(Duration.ofDays(1)));
        awaitIdle(pool);
        pool.setThreads(0, 2);
        awaitWorkers(pool, 2);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aLoweredMaximumRetiresBusyWorkersAsTheyComeFreeAndInterruptsNone(int newMax) throws Exception {
        Pool pool = pool(8, 8);
        Gate early = occupy(pool, 3);
        Gate late = occupy(pool, 5);
        Batch waiting = Batch.submit(pool, 30, () -> Thread.sleep(1));

        pool.setThreads(0, newMax);
        assertLimits(pool, 0, newMax);
        assertThat(pool.snapshot().busyWorkers()).isEqualTo(8);

        early.open();
        awaitWorkers(pool, 5);
        assertThat(waiting.peak()).isZero();

        late.open();
        assertThat(waiting.await().peak()).isLessThanOrEqualTo(newMax);
        assertThat(early.interrupts() + late.interrupts()).isZero();
    }

    @Test
    void aTimerSurvivesTheRetirementOfTheWorkerThatKeptTheTime() throws Exception {
        Pool pool = pool(8, 8);
        Job<String> timer = pool.schedule(() -> "fired", 50, MILLISECONDS);
        pool.setThreads(0, 1);
        assertThat(timer.get()).isEqualTo("fired");
    }

    @Test
    void aTaskCanChangeTheLimitsOfItsOwnPool() throws Exception {
        Pool pool = pool(2, 2);
        pool.submit(() -> pool.setThreads(5, 5)).get();
        awaitWorkers(pool, 5);
        pool.submit(() -> pool.setThreads(1, 1)).get();
        awaitWorkers(pool, 1);
    }

    @ParameterizedTest
    @CsvSource({"-3, 4, min, -3", "0, 0, max, 0", "7, 5, min, 7"})
    void senselessLimitsAreNamedWithTheirValueAndChangeNothing(int min, int max, String name, String value) {
        Pool pool = pool(1, 3);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> pool.setThreads(min, max))
                .withMessageContainingAll(name, value);
        assertLimits(pool, 1, 3);
    }

    @Test
    void aRaisedMinimumStartsNothingInAPoolThatHasEnded() throws Exception {
        Pool pool = pool(1, 2);
        finish(pool);
        pool.setThreads(4, 4);
        awaitWorkers(pool, 0);
        assertThat(pool.isTerminated()).isTrue();
    }

    @Test
    void everyTaskEndsOnceWhileTheLimitsKeepChanging() {
        StressFixture.repeat(random -> {
            Pool pool = build(Pool.builder().threads(0, 4).keepAlive(Duration.ofNanos(100_000)));
            var ledger = new Ledger(pool);
            StressFixture.onThreads(3, random, share -> {
                for (int i = 0; i < 200; i++) {
                    ledger.submitOne(share);
                    if (share.nextInt(20) == 0) {
                        int max = share.nextInt(1, 9);
                        pool.setThreads(share.nextInt(max + 1), max);
                    }
                }
            });
            finish(pool);
            ledger.assertBalanced();
            assertThat(pool.snapshot().peakWorkers()).isLessThanOrEqualTo(8);
        });
    }

    private void assertGrowsToExactly(Pool pool, int max) throws InterruptedException {
        Gate gate = gate();
        Batch batch = Batch.submit(pool, max + 100, gate::hold);
        gate.awaitArrivals(max);
        // Long enough for the last workers to count as stuck.
        pool.awaitTermination(150, MILLISECONDS);

        gate.open();
        batch.await();
        assertThat(pool.snapshot().peakWorkers()).isEqualTo(max);
    }

    private static void assertLimits(Pool pool, int min, int max) {
        assertThat(pool).extracting(Pool::minThreads, Pool::maxThreads).containsExactly(min, max);
    }
}
