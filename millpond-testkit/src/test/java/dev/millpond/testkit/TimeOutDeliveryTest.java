package dev.millpond.testkit;

import static dev.millpond.support.Tasks.NOTHING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.Group;
import dev.millpond.Job;
import dev.millpond.Pool;
import dev.millpond.support.Caller;
import dev.millpond.support.Gate;
import dev.millpond.support.Threads;
import dev.millpond.testkit.Venue.Rules;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Who tells the waiters, the stages and the handler of a time-out, while every worker is blocked. */
class TimeOutDeliveryTest extends ClockFixture {
    private static final Rules BOTH = new Rules(LIMIT, LIMIT);

    @InEveryVenue
    void aWaiterIsWoken(Venue venue) {
        Group group = open(venue, Rules.maxQueueWait(LIMIT));
        block(venue, group);
        Job<?> job = group.submit(NOTHING);
        Caller<?> waiter = Caller.blockedIn(job::get);

        clock.advance(LIMIT);

        assertThat(waiter.failure()).isInstanceOf(ExecutionException.class).hasCauseInstanceOf(TimeoutException.class);
    }

    @ParameterizedTest
    @EnumSource(names = {"POOL", "GROUP"})
    void stagesAndHandlersRunOnTheReserveThread(Venue venue) {
        Gate gate = gate();
        Group group = withFourTimeOuts(venue, gate);

        clock.advance(LIMIT);

        assertThat(events)
                .containsExactlyInAnyOrder(
                        "running job on pond-reserve",
                        "queued job on pond-reserve",
                        "handler on pond-reserve",
                        "handler on pond-reserve");
        release(gate);
        assertThat(group.snapshot().expired()).isEqualTo(4);
    }

    @InEverySerialVenue
    void stagesAndHandlersQueueWhereTasksRunOneAtATime(Venue venue) {
        Gate gate = gate();
        withFourTimeOuts(venue, gate);

        clock.advance(LIMIT);
        assertThat(events).as("while the first task still runs").isEmpty();
        release(gate);

        String thread = venue == Venue.PINNED_LOOP ? "pinned" : "pond-\\d";
        assertThat(events).hasSize(4).allMatch(event -> event.matches(".* on " + thread));
    }

    @InEverySerialVenue
    void anAsyncTasksTimeOutIsAnnouncedWithoutWaitingForItsStage(Venue venue) {
        Group group = venue.open(pond().reportJobFailures(true), Rules.maxRunTime(LIMIT), this::onClock);
        var reply = new CompletableFuture<String>();
        try {
            group.asyncTask(() -> reply)
                    .submit()
                    .stage()
                    .whenComplete((result, failure) -> note("stage").run());

            clock.advance(LIMIT);

            assertThat(events).containsExactly("stage at PT10S");
            assertThat(failures.reported())
                    .singleElement()
                    .satisfies(report -> assertThat(report.cause()).isInstanceOf(TimeoutException.class));
        } finally {
            reply.complete("late");
        }
    }

    /** Two tasks that block and two that cannot start. One of each has a stage, and the other is posted. */
    private Group withFourTimeOuts(Venue venue, Gate gate) {
        Group group = venue.open(pond().errorHandler((task, failure) -> noteThread("handler")), BOTH, this::onClock);
        group.submit(gate::holdThroughInterrupts).stage().whenComplete((result, failure) -> noteThread("running job"));
        group.post(gate::holdThroughInterrupts);
        clock.runDue();
        group.submit(NOTHING).stage().whenComplete((result, failure) -> noteThread("queued job"));
        group.post(NOTHING);
        return group;
    }

    private void noteThread(String what) {
        events.add(what + " on " + Thread.currentThread().getName());
    }

    @Test
    void aStageThatBlocksDelaysNoTimeOutAndDrawsNoMoreThreads() {
        Pool pool = onClock(2);
        block(Venue.POOL, pool);
        Gate inStage = gate();

        for (int i = 0; i < 3; i++) {
            Job<?> job = pool.task(NOTHING).maxQueueWait(LIMIT).submit();
            job.stage().whenComplete((result, failure) -> inStage.hold());
            assertTimesOutAfter(LIMIT, job);
        }

        assertThat(inStage.arrivals()).isEqualTo(1);
        assertThat(Threads.of("pond"))
                .map(Thread::getName)
                .containsExactlyInAnyOrder("pond-1", "pond-2", "pond-supervisor", "pond-reserve");
        release(inStage);
        assertThat(inStage.arrivals()).isEqualTo(3);
    }

    @Test
    void theReserveThreadIsNoWorker() {
        Pool pool = onClock(2);
        block(Venue.POOL, pool);
        pool.execute(note("queued"));
        pool.task(NOTHING)
                .maxQueueWait(LIMIT)
                .submit()
                .stage()
                .whenComplete((result, failure) -> note("stage").run());

        clock.advance(LIMIT.multipliedBy(2));

        assertThat(events).containsExactly("stage at PT10S");
        assertThat(pool.snapshot().peakWorkers()).isEqualTo(2);
    }

    @Test
    void theReserveThreadEndsWithThePool() throws InterruptedException {
        Pool pool = onClock(2);
        Gate gate = block(Venue.POOL, pool);
        pool.execute(NOTHING);
        pool.task(NOTHING).maxQueueWait(LIMIT).post();
        clock.advance(LIMIT);
        assertThat(Threads.of("pond")).map(Thread::getName).contains("pond-reserve");

        pool.shutdown();
        clock.runDue();
        release(gate);

        finish(pool);
    }
}
