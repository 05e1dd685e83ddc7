package dev.millpond.testkit;

import static dev.millpond.support.Eventually.awaitZero;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.Group;
import dev.millpond.Job;
import dev.millpond.Pool;
import dev.millpond.PoolBuilder;
import dev.millpond.support.Caller;
import dev.millpond.support.Gate;
import dev.millpond.support.LoopbackServer;
import dev.millpond.support.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.condition.OS;

/** An advance waits for what is running, and passes by what is blocked. */
class WaitingTest extends ClockFixture {
    @InEveryVenue
    void aTaskThatComputesIsWaitedFor(Venue venue) {
        assertWaitsForComputation(open(venue));
    }

    private void assertWaitsForComputation(Group group) {
        Job<Duration> job = group.task(() -> {
                    long end = System.nanoTime() + MILLISECONDS.toNanos(250);
                    while (System.nanoTime() < end) {
                        Thread.onSpinWait();
                    }
                    return clock.elapsed();
                })
                .after(ofMinutes(1))
                .maxRunTime(LIMIT)
                .submit();

        clock.advance(ofDays(1));

        assertThat(job.stage().toCompletableFuture()).isCompletedWithValue(ofMinutes(1));
    }

    @InEveryVenue
    void runDueWaitsForAChainOfTasks(Venue venue) {
        Group group = open(venue);
        CompletableFuture<Integer> chain = CompletableFuture.completedFuture(0);
        for (int i = 0; i < 1_000; i++) {
            chain = chain.thenApplyAsync(count -> count + 1, group);
        }

        clock.runDue();

        assertThat(chain).isCompletedWithValue(1_000);
        assertThat(clock.elapsed()).isZero();
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "Elsewhere a thread that has been woken gets only a grace")
    void aBlockedTaskThatATimerWakesIsWaitedFor() {
        Pool pool = onClock(2);
        assertWaitsForWokenTask(pool, pool);
    }

    private void assertWaitsForWokenTask(Group ticker, Group listener) {
        int count = 500;
        Semaphore ticks = new Semaphore(0);
        List<Duration> heard = new ArrayList<>();
        listener.submit(() -> {
            while (heard.size() < count) {
                ticks.acquire();
                heard.add(clock.elapsed());
            }
            return null;
        });
        ticker.postEvery(ofMinutes(1), ticks::release);

        clock.advance(ofMinutes(count));

        assertThat(heard)
                .isEqualTo(LongStream.rangeClosed(1, count)
                        .mapToObj(Duration::ofMinutes)
                        .toList());
    }

    @Test
    void aSleepIsPassedBy() {
        assertPassedBy(() -> Thread.sleep(ofDays(1).toMillis()));
    }

    @Test
    void aTaskThatPollsIsPassedBy() {
        assertPassedBy(() -> {
            while (clock.elapsed().compareTo(LIMIT) < 0) {
                Thread.sleep(1);
            }
            gate().hold();
        });
    }

    @Test
    void aWaitForAMonitorIsPassedBy() {
        Object monitor = new Object();
        synchronized (monitor) {
            assertPassedBy(() -> {
                synchronized (monitor) {
                    note("entered").run();
                }
            });
        }
    }

    @Test
    void aSocketReadIsPassedBy() throws Exception {
        try (LoopbackServer silent = new LoopbackServer(gate()::hold)) {
            assertPassedBy(silent::call);
        }
    }

    private void assertPassedBy(Step blocking) {
        Job<?> job = onClock(1)
                .task(() -> {
                    blocking.run();
                    return null;
                })
                .maxRunTime(LIMIT)
                .submit();

        assertTimesOutAfter(LIMIT, job);
    }

    @InEveryVenue
    void anAsyncTaskDoesNotHoldTheClock(Venue venue) {
        Pool timers = own(clock.newPool());
        Job<Duration> job = open(venue)
                .asyncTask(() -> timers.schedule(clock::elapsed, 1, MINUTES).stage())
                .submit();

        clock.advance(ofMinutes(2));

        assertThat(job.stage().toCompletableFuture()).isCompletedWithValue(ofMinutes(1));
    }

    @Test
    void callbacksAtTheirGroupsLimitThatWaitForADelayedJobFinishAfterAnAdvance() {
        Group group = onClock(4).group("limited").limit(2).build();
        Callable<Duration> waiter =
                () -> group.schedule(clock::elapsed, 1, HOURS).get();
        List<Job<Duration>> jobs = List.of(group.submit(waiter), group.submit(waiter));

        clock.advance(ofHours(1));

        // The waiters count as blocked, and look for their jobs in real time, so the advance may return first.
        for (Job<Duration> job : jobs) {
            assertThat(job.stage()).succeedsWithin(Duration.ofSeconds(30)).isEqualTo(ofHours(1));
        }
    }

    @Test
    void aTimerBehindABlockedOneGetsAnotherWorkerAtOnce() {
        Pool pool = onClock(2);
        pool.postAfter(ofMinutes(1), gate()::hold);
        pool.postAfter(ofMinutes(1), note("beside"));
        pool.postAfter(ofMinutes(2), note("later"));

        clock.advance(ofMinutes(3));

        assertThat(events).containsExactly("beside at PT1M", "later at PT2M");
    }

    @Test
    void anElasticPoolGrowsPastBlockedWorkersInNoTime() {
        assertGrows(pond());
    }

    @Test
    void soDoesOneWithAThreadFactory() {
        assertGrows(pond().threadFactory(Executors.defaultThreadFactory()));
    }

    private void assertGrows(PoolBuilder builder) {
        int blocked = Runtime.getRuntime().availableProcessors() + 10;
        Pool pool = onClock(builder);
        Gate gate = gate();
        for (int i = 0; i < blocked; i++) {
            pool.execute(gate::hold);
        }
        pool.execute(note("queued"));
        pool.postAfter(ofMinutes(1), note("timer"));

        clock.advance(ofMinutes(2));

        assertThat(gate.arrivals()).isEqualTo(blocked);
        assertThat(events).containsExactly("queued at PT0S", "timer at PT1M");
    }

    @Test
    void aYearPassesWhileWorkWaitsForAnElasticPoolAtItsMaximum() {
        int max = Runtime.getRuntime().availableProcessors() + 2;
        Pool pool = onClock(max);
        Gate gate = gate();
        for (int i = 0; i <= max; i++) {
            pool.execute(gate::hold);
        }

        clock.advance(ofDays(365));

        assertThat(gate.arrivals()).isEqualTo(max);
    }

    @Test
    void anInterruptEndsTheWaitForATaskThatNeverStops() throws InterruptedException {
        AtomicBoolean stop = new AtomicBoolean();
        CountDownLatch started = new CountDownLatch(1);
        own(clock.newPool()).postAfter(ofMinutes(1), () -> {
            started.countDown();
            while (!stop.get()) {
                Thread.onSpinWait();
            }
        });
        Caller<?> caller = Caller.start(() -> {
            try {
                clock.advance(ofDays(1));
                return null;
            } finally {
                events.add("interrupted: " + Thread.currentThread().isInterrupted());
            }
        });
        awaitZero(started);

        caller.interrupt();
        Throwable failure = caller.failure();
        stop.set(true);

        assertThat(failure).isInstanceOf(IllegalStateException.class).hasMessageContaining("Interrupted at PT1M");
        assertThat(events).containsExactly("interrupted: true");
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void aVirtualThreadThatComputesIsWaitedFor() {
        assertWaitsForComputation(virtual());
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void aVirtualThreadThatATimerWakesIsWaitedFor() {
        Group virtual = virtual();
        assertWaitsForWokenTask(virtual, virtual);
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void aBlockedVirtualThreadIsPassedBy() {
        Gate gate = gate();

        assertTimesOutAfter(LIMIT, virtual().task(gate::hold).maxRunTime(LIMIT).submit());

        assertThat(gate.interrupts()).isEqualTo(1);
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void aVirtualThreadCannotAdvanceItsOwnClock() {
        assertThatThrownBy(virtual().submit(clock::runDue)::get).hasCauseInstanceOf(IllegalStateException.class);
    }

    private Group virtual() {
        return onClock(1).group("virtual").virtualThreads(true).build();
    }
}
