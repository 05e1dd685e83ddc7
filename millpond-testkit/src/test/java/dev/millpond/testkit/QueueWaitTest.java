package dev.millpond.testkit;

import static dev.millpond.support.Tasks.NOTHING;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.Group;
import dev.millpond.Job;
import dev.millpond.Pool;
import dev.millpond.support.Gate;
import dev.millpond.testkit.Venue.Rules;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

/** The limit on the time that a task spends pending. */
class QueueWaitTest extends ClockFixture {
    private static final Rules LIMITED = Rules.maxQueueWait(LIMIT);

    @InEveryVenue
    void byDefaultATaskWaitsForEver(Venue venue) {
        Group group = open(venue);
        Gate gate = block(venue, group);
        group.submit(note("ran"));

        clock.advance(ofDays(365));
        release(gate);

        assertThat(events).containsExactly("ran at PT8760H");
    }

    @InEveryVenue
    void aTaskPastItsGroupsLimitFailsOnTimeAndNeverRuns(Venue venue) {
        Group group = open(venue, LIMITED);
        Gate gate = block(venue, group);

        assertTimesOutAfter(LIMIT, group.submit(note("ran")));

        assertOneExpiredUnrun(group, gate);
    }

    @InEveryVenue
    void aTaskPastItsOwnLimitFailsOnTimeAndNeverRuns(Venue venue) {
        Group group = open(venue);
        Gate gate = block(venue, group);

        assertTimesOutAfter(LIMIT, group.task(note("ran")).maxQueueWait(LIMIT).submit());

        assertOneExpiredUnrun(group, gate);
    }

    private void assertOneExpiredUnrun(Group group, Gate gate) {
        assertThat(group.snapshot().expired()).isEqualTo(1);
        assertThat(group.snapshot().pending()).isZero();
        release(gate);
        assertThat(events).isEmpty();
        assertThat(failures.reported()).as("a Future's failure is its holder's").isEmpty();
    }

    @InEveryVenue
    void theHandlerIsToldOfAPostedTask(Venue venue) {
        Group group = open(venue, LIMITED);
        Gate gate = block(venue, group);
        group.task(note("ran")).name("letter").post();

        clock.advance(LIMIT);
        release(gate);

        assertThat(events).isEmpty();
        assertThat(failures.reported()).singleElement().satisfies(failure -> {
            assertThat(failure.task()).contains("letter");
            assertThat(failure.cause()).isInstanceOf(TimeoutException.class);
        });
    }

    @InEveryVenue
    void aTaskThatStartsJustInTimeNeverExpires(Venue venue) {
        Group group = open(venue, LIMITED);
        Gate ahead = block(venue, group);
        Gate own = gate();
        Job<?> job = group.submit(own::hold);

        clock.advance(LIMIT.minus(NANOSECOND));
        release(ahead);
        clock.advance(ofDays(1));
        release(own);

        assertThat(own.arrivals()).isEqualTo(1);
        assertThat(own.interrupts()).isZero();
        assertThat(job.stage().toCompletableFuture()).isCompleted();
    }

    @InEveryVenue
    void anExecutedTaskNeverExpires(Venue venue) {
        Group group = open(venue, LIMITED);
        Gate gate = block(venue, group);
        CompletableFuture<String> unseen = CompletableFuture.supplyAsync(() -> "ran", group);

        clock.advance(ofDays(1));
        release(gate);

        assertThat(unseen).isCompletedWithValue("ran");
    }

    @InEveryVenue
    void aSeriesNeverExpires(Venue venue) {
        Group group = open(venue, LIMITED);
        Gate gate = block(venue, group);
        group.postEvery(ofMinutes(2), note("tick"));

        clock.advance(ofMinutes(3));
        release(gate);

        assertThat(events).containsExactly("tick at PT3M");
        assertThat(failures.reported()).isEmpty();
    }

    @InEveryVenue
    void aDelayedTaskWaitsFromItsDueTime(Venue venue) {
        Group group = open(venue, LIMITED);
        block(venue, group);

        assertTimesOutAfter(ofMinutes(5).plus(LIMIT), group.schedule(NOTHING, 5, MINUTES));
    }

    @Test
    void aGroupIsHeldToThePoolsLimit() {
        Group group =
                onClock(pond().threads(0, 1).maxQueueWait(LIMIT)).group("below").build();
        block(Venue.ONE_THREAD_POOL, group);

        assertTimesOutAfter(LIMIT, group.submit(NOTHING));
    }

    @Test
    void anExpiredTaskLeavesRoomForAnother() {
        Group loop = onClock(1)
                .group("loop")
                .limit(1)
                .capacity(1)
                .maxQueueWait(LIMIT)
                .build();
        block(Venue.LOOP, loop);
        loop.submit(NOTHING);
        assertThat(loop.offer(NOTHING)).isFalse();

        clock.advance(LIMIT);

        assertThat(loop.offer(NOTHING)).isTrue();
    }

    @InEveryVenue
    void theLimitRunsOnWhileAGroupIsPaused(Venue venue) {
        Group group = open(venue, LIMITED);
        group.pause();

        assertTimesOutAfter(LIMIT, group.submit(note("expired")));

        group.submit(note("fresh"));
        group.resume();
        clock.runDue();
        assertThat(events).containsExactly("fresh at PT10S");
    }

    @InEveryVenue
    void theLimitRunsOnAfterShutdown(Venue venue) {
        Group group = open(venue, LIMITED);
        block(venue, group);
        Job<?> job = group.submit(NOTHING);
        group.shutdown();

        assertTimesOutAfter(LIMIT, job);
    }

    @Test
    void aTimeOutNeedsNoFreeWorkerAndDoesNotQueueBehindTheBacklog() {
        Pool pool = onClock(8);
        Gate gate = gate();
        for (int i = 0; i < 8 + 999; i++) {
            pool.execute(gate::hold);
        }
        clock.runDue();

        assertTimesOutAfter(
                ofMillis(100), pool.task(NOTHING).maxQueueWait(ofMillis(100)).submit());

        assertThat(gate.arrivals()).isEqualTo(8);
        assertThat(pool.snapshot().pending()).isEqualTo(999);
    }
}
