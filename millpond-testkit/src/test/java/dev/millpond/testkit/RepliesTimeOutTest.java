package dev.millpond.testkit;

import static dev.millpond.support.Eventually.awaitTermination;
import static dev.millpond.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.Group;
import dev.millpond.Job;
import dev.millpond.Pool;
import dev.millpond.keyed.Replies;
import dev.millpond.keyed.Ticket;
import dev.millpond.support.Caller;
import dev.millpond.support.Gate;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RepliesTimeOutTest extends ClockFixture {
    @InEveryVenue
    void aTimeOutIsOnTimeAndWakesItsWaiterThoughEveryWorkerIsBlocked(Venue venue) {
        Group group = open(venue);
        Replies<Integer, String> replies = Replies.in(group);
        block(venue, group);
        Ticket<String> ticket = replies.expect(1, LIMIT);
        Caller<String> waiter = Caller.blockedIn(ticket::get);

        assertTimesOutAfter(LIMIT, ticket);

        assertThat(waiter.failure())
                .cause()
                .isInstanceOf(TimeoutException.class)
                .hasMessageContaining(group.name());
        assertThat(replies.size()).isZero();
        assertThat(replies.complete(1, "late")).isFalse();
        assertThat(replies.fail(1, new IOException("late"))).isFalse();
        assertTimedOut(ticket);
    }

    @ParameterizedTest
    @EnumSource(names = {"POOL", "GROUP"})
    void stagesRunOnTheReserveThreadWhenEveryWorkerIsBlocked(Venue venue) {
        Group group = open(venue);
        block(venue, group);
        noteThread(Replies.<Integer, String>in(group).expect(1, LIMIT));

        clock.advance(LIMIT);

        assertThat(events).containsExactly("TimeoutException on pond-reserve");
    }

    @InEverySerialVenue
    void stagesWaitTheirTurnWhereTasksRunOneAtATimeAndADrainWaitsForThem(Venue venue) throws Exception {
        Group group = open(venue);
        Gate gate = block(venue, group);
        noteThread(Replies.<Integer, String>in(group).expect(1, LIMIT));

        clock.advance(LIMIT);
        assertThat(events).isEmpty();
        gate.open();
        group.drain();

        String thread = venue == Venue.PINNED_LOOP ? "pinned" : "pond-\\d";
        assertThat(events).singleElement().asString().matches("TimeoutException on " + thread);
    }

    @InEveryVenue
    void stagesNeverRunOnTheSupervisorOfAnIdlePool(Venue venue) {
        noteThread(Replies.<Integer, String>in(open(venue)).expect(1, LIMIT));

        clock.advance(LIMIT);

        assertThat(events).singleElement().asString().matches("TimeoutException on (pinned|pond-(\\d|reserve))");
    }

    @InEveryVenue
    void aStageThatBlocksDelaysNoOtherTimeOut(Venue venue) {
        Replies<Integer, String> replies = Replies.in(open(venue));
        Gate inStage = gate();

        for (int key = 0; key < 4; key++) {
            Ticket<String> ticket = replies.expect(key, LIMIT);
            ticket.stage().whenComplete((reply, failure) -> inStage.hold());
            assertTimesOutAfter(LIMIT, ticket);
        }

        release(inStage);
        assertThat(inStage.arrivals()).isEqualTo(4);
    }

    @InEveryVenue
    void aCallbackThatHoldsTheLastPlaceMayWaitForAReplyAndIsWokenByItsTimeOut(Venue venue) {
        Group group = open(venue);
        Replies<Integer, String> replies = Replies.in(group);
        List<Job<String>> callers = IntStream.range(0, venue.width)
                .mapToObj(key -> group.submit(() -> replies.expect(key, LIMIT).get()))
                .toList();
        clock.runDue();
        assertThat(replies.size()).isEqualTo(venue.width);
        assertThat(callers).noneMatch(Job::isDone);

        clock.advance(LIMIT);

        for (Job<String> caller : callers) {
            assertThatThrownBy(caller::get).hasRootCauseInstanceOf(TimeoutException.class);
        }
    }

    @Test
    void aPausedGroupsRepliesStillComeAndTimeOut() {
        Group group = open(Venue.GROUP);
        Replies<Integer, String> replies = Replies.in(group);
        group.pause();
        Ticket<String> unanswered = replies.expect(1, LIMIT);
        replies.expect(2, LIMIT);

        assertThat(replies.complete(2, "reply")).isTrue();
        assertTimesOutAfter(LIMIT, unanswered);
    }

    @Test
    void aShorterTimeOutOvertakesALongerOne() {
        Replies<Integer, String> replies = Replies.in(onClock(2));
        Ticket<String> slow = replies.expect(1, LIMIT.multipliedBy(3));

        assertTimesOutAfter(LIMIT, replies.expect(2, LIMIT));
        assertTimesOutAfter(LIMIT.multipliedBy(2), slow);
    }

    @Test
    void aKeyThatIsExpectedAgainGetsNothingOfItsEarlierTimeOuts() {
        Replies<Integer, String> replies = Replies.in(onClock(2));
        replies.expect(1, Duration.ofSeconds(1));
        replies.complete(1, "reply");
        replies.expect(1, Duration.ofSeconds(2)).cancel(false);
        replies.expect(1, Duration.ofSeconds(3));
        replies.failAll(new IOException("reset"));

        Ticket<String> ticket = replies.expect(1, LIMIT);
        replies.expect(1, NANOSECOND);

        assertTimesOutAfter(LIMIT, ticket);
    }

    @Test
    void aTimeOutsStageMayExpectItsKeyAgain() {
        Replies<Integer, String> replies = Replies.in(onClock(2));
        var retry = new AtomicReference<Ticket<String>>();
        replies.expect(1, LIMIT).stage().whenComplete((reply, failure) -> retry.set(replies.expect(1, LIMIT)));

        clock.advance(LIMIT);

        assertTimesOutAfter(LIMIT, retry.get());
    }

    @ParameterizedTest
    @ValueSource(longs = {0, -1, Long.MIN_VALUE})
    void aTimeOutOfZeroOrLessNeedsNoTimeToPass(long seconds) {
        Ticket<String> ticket = Replies.<Integer, String>in(onClock(2)).expect(1, Duration.ofSeconds(seconds));

        clock.runDue();

        assertThat(ticket.isAccepted()).isTrue();
        assertTimedOut(ticket);
    }

    @Test
    void aTimeOutTooLongToCountNeverComes() {
        Replies<Integer, String> replies = Replies.in(onClock(2));
        replies.expect(1, ChronoUnit.FOREVER.getDuration());
        replies.expect(2, LIMIT);

        clock.advance(Duration.ofDays(36_500));

        assertThat(replies.complete(1, "at last")).isTrue();
    }

    @Test
    void thousandsTimeOutAtOnceAndNoneIsReported() {
        Pool pool = onClock(2);
        Replies<Integer, String> replies = Replies.in(pool);
        for (int key = 0; key < 2_000; key++) {
            replies.expect(key, LIMIT)
                    .stage()
                    .whenComplete((reply, failure) -> note("timed out").run());
        }

        clock.advance(LIMIT.multipliedBy(2));

        assertThat(events).hasSize(2_000).containsOnly("timed out at PT10S");
        assertThat(failures.reported()).isEmpty();
        KeyedExecutorFixture.assertBalanced(pool.snapshot());
    }

    @InEveryVenue
    void aShutdownCancelsWhatIsExpectedAndWaitsForNoTimeOut(Venue venue) throws Exception {
        Group group = open(venue);
        Replies<Integer, String> replies = Replies.in(group);
        Ticket<String> ticket = replies.expect(1, LIMIT);
        replies.expect(2, LIMIT);
        replies.complete(2, "reply");

        finish(group);

        assertThat(ticket).isCancelled();
    }

    @InEverySerialVenue
    void aShutdownStillRunsTheStageOfAnEarlierTimeOut(Venue venue) throws Exception {
        Group group = open(venue);
        Gate gate = block(venue, group);
        noteThread(Replies.<Integer, String>in(group).expect(1, LIMIT));
        clock.advance(LIMIT);

        group.shutdownNow();
        gate.open();
        awaitTermination(group);

        eventually(() -> assertThat(events).singleElement().asString().startsWith("TimeoutException"));
    }

    private void noteThread(Ticket<String> ticket) {
        ticket.stage()
                .whenComplete((reply, failure) -> events.add(failure.getClass().getSimpleName() + " on "
                        + Thread.currentThread().getName()));
    }
}
