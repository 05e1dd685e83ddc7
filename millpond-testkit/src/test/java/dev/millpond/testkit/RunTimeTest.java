package dev.millpond.testkit;

import static dev.millpond.support.Tasks.NOTHING;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.Cancellation;
import dev.millpond.Group;
import dev.millpond.Job;
import dev.millpond.support.Failures.Failure;
import dev.millpond.support.Gate;
import dev.millpond.testkit.Venue.Rules;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/** The limit on the time that a task runs. */
class RunTimeTest extends ClockFixture {
    private static final Rules LIMITED = Rules.maxRunTime(LIMIT);

    @InEveryVenue
    void aGroupsLimitFailsAndInterruptsWhileEveryWorkerIsBlocked(Venue venue) {
        Group group = open(venue, LIMITED);
        assertAllTimeOut(venue, group, group::submit);
    }

    @InEveryVenue
    void aTasksOwnLimitFailsAndInterruptsWhileEveryWorkerIsBlocked(Venue venue) {
        Group group = open(venue);
        assertAllTimeOut(
                venue, group, task -> group.task(task).maxRunTime(LIMIT).submit());
    }

    private void assertAllTimeOut(Venue venue, Group group, Function<Runnable, Job<?>> submit) {
        Gate gate = gate();
        List<Job<?>> jobs = new ArrayList<>();
        for (int i = 0; i < venue.width; i++) {
            jobs.add(submit.apply(gate::holdThroughInterrupts));
        }

        assertTimesOutAfter(LIMIT, jobs.get(0));
        assertThat(gate.interrupts()).isEqualTo(venue.width);

        release(gate);
        jobs.forEach(ClockFixture::assertTimedOut);
        assertThat(group.snapshot().expired()).isEqualTo(venue.width);
        assertThat(group.snapshot().completed()).isZero();
    }

    @InEveryVenue
    void theTimeCountsFromTheStart(Venue venue) {
        Group group = open(venue);
        Gate ahead = block(venue, group);
        Job<?> job = group.task(gate()::hold).maxRunTime(LIMIT).submit();
        clock.advance(ofMinutes(1));
        release(ahead);

        assertTimesOutAfter(LIMIT, job);
    }

    @InEveryVenue
    void aTaskKeepsItsPlaceUntilItReturns(Venue venue) {
        Group group = open(venue, LIMITED);
        Gate gate = block(venue, group);
        group.execute(note("next"));

        clock.advance(ofMinutes(1));
        assertThat(gate.interrupts()).isEqualTo(venue.width);
        release(gate);

        assertThat(events).containsExactly("next at PT1M");
    }

    @InEveryVenue
    void aTaskCountsForDrainsUntilItReturns(Venue venue) throws InterruptedException {
        Group group = open(venue, LIMITED);
        Gate gate = gate();
        Job<?> job = group.submit(gate::holdThroughInterrupts);
        assertTimesOutAfter(LIMIT, job);

        assertThat(group.drain(ZERO)).isFalse();
        assertThat(job.tryCancel()).isEqualTo(Cancellation.RUNNING);
        release(gate);

        assertThat(group.drain(ZERO)).isTrue();
        assertThat(job.tryCancel()).isEqualTo(Cancellation.FINISHED);
    }

    @InEveryVenue
    void theInterruptDoesNotReachTheNextTask(Venue venue) {
        Group group = open(venue, LIMITED);
        for (int i = 0; i < venue.width; i++) {
            group.submit(() -> {
                gate().hold();
                Thread.currentThread().interrupt();
            });
        }
        clock.runDue();
        group.execute(() -> events.add("interrupted: " + Thread.interrupted()));

        clock.advance(LIMIT);

        assertThat(events).containsExactly("interrupted: false");
    }

    @InEveryVenue
    void aTaskThatEndsJustInTimeLeavesItsThreadAlone(Venue venue) {
        Group group = open(venue);
        Gate own = gate();
        Job<?> job = group.task(own::hold).maxRunTime(LIMIT).submit();
        clock.advance(LIMIT.minus(NANOSECOND));
        release(own);
        Gate later = block(venue, group);

        clock.advance(ofDays(1));

        assertThat(job.stage().toCompletableFuture()).isCompleted();
        assertThat(later.interrupts()).isZero();
    }

    @InEveryVenue
    void theHandlerIsToldOfExecutedAndPostedTasks(Venue venue) {
        Group group = open(venue, LIMITED);
        group.execute(gate()::hold);
        group.post(gate()::hold);

        clock.advance(LIMIT.multipliedBy(2));

        assertThat(failures.reported()).map(Failure::cause).hasSize(2).hasOnlyElementsOfType(TimeoutException.class);
    }

    @InEveryVenue
    void eachRunOfASeriesHasTheWholeLimit(Venue venue) {
        Gate gate = gate();
        open(venue, LIMITED).postEvery(ofMinutes(1), () -> {
            if (clock.elapsed().equals(ofMinutes(3))) {
                gate.hold();
                note("interrupted").run();
            }
        });

        clock.advance(ofMinutes(5));

        assertThat(events).containsExactly("interrupted at PT3M10S");
        assertThat(failures.reported()).map(Failure::cause).singleElement().isInstanceOf(TimeoutException.class);
    }

    @InEveryVenue
    void anAsyncTaskTimesOutAndItsStageIsLeftAlone(Venue venue) throws InterruptedException {
        CompletableFuture<String> reply = new CompletableFuture<>();
        Group group = open(venue, LIMITED);
        Job<String> job = group.asyncTask(() -> reply).submit();

        assertTimesOutAfter(LIMIT, job);

        assertThat(group.drain(ZERO)).as("drained before the stage has ended").isFalse();
        assertThat(reply.complete("late")).isTrue();
        assertThat(group.drain(ZERO)).isTrue();
        assertTimedOut(job);
    }

    @InEveryVenue
    void theLimitRunsOnWhileAGroupIsPaused(Venue venue) {
        Group group = open(venue, LIMITED);
        Gate gate = gate();
        Job<?> job = group.submit(gate::hold);
        clock.runDue();
        group.pause();

        assertTimesOutAfter(LIMIT, job);

        assertThat(gate.interrupts()).isEqualTo(1);
    }

    @InEveryVenue
    void theLimitEndsATaskThatHoldsUpAShutdown(Venue venue) throws InterruptedException {
        Group group = open(venue, LIMITED);
        group.submit(NOTHING);
        Job<?> job = group.submit(gate()::hold);
        group.shutdown();

        assertTimesOutAfter(LIMIT, job);

        finish(group);
    }
}
