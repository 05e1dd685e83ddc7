package dev.millpond.testkit;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.Group;
import dev.millpond.Pool;
import dev.millpond.support.Gate;
import dev.millpond.waits.Event;
import dev.millpond.waits.Permits;
import dev.millpond.waits.Watch;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The time-outs of waits, as delays and as instants. */
class WatchTimeOutTest extends ClockFixture {
    /** How soon a pool notices that the wall clock has jumped. */
    private static final Duration NOTICE = ofSeconds(20);

    private final Permits permits = Permits.of(0, 1);

    @InEveryVenue
    void aDelayRunsOutAtItsTimeAndTakesNothing(Venue venue) {
        watch(open(venue)).arm(permits, LIMIT);

        clock.advance(LIMIT.minus(NANOSECOND));
        assertThat(events).isEmpty();
        clock.advance(NANOSECOND);
        permits.release();
        clock.advance(ofDays(7));

        assertThat(events).containsExactly("TIMED_OUT at PT10S");
        assertThat(permits.available()).isOne();
    }

    @InEveryVenue
    void aDeadlineIsKeptToTheNanosecond(Venue venue) {
        watch(open(venue)).arm(permits, clock.instant().plus(ofHours(1)).plus(NANOSECOND));

        clock.advance(ofHours(2));

        assertThat(events).containsExactly("TIMED_OUT at PT1H0.000000001S");
    }

    @InEveryVenue
    void aSignalAtTheLastMomentIsTheOnlyCallback(Venue venue) {
        watch(open(venue)).arm(permits, LIMIT);
        clock.advance(LIMIT.minus(NANOSECOND));

        permits.release();
        clock.advance(LIMIT);

        assertThat(events).containsExactly("SIGNALLED at PT9.999999999S");
        assertThat(permits.available()).isZero();
    }

    @InEveryVenue
    void whicheverCameFirstIsReportedThoughBothHappenBeforeTheCallbackCanStart(Venue venue) {
        Group group = open(venue);
        Gate gate = block(venue, group);
        Watch watch = watch(group);
        watch.arm(permits, LIMIT);
        permits.release();
        clock.advance(LIMIT);
        watch.arm(permits, LIMIT);
        clock.advance(LIMIT);
        permits.release();

        release(gate);

        assertThat(events).containsExactly("SIGNALLED at PT20S", "TIMED_OUT at PT20S");
        assertThat(permits.available()).isOne();
    }

    @Test
    void aTimeOutThatHasAlreadyPassedTestsTheWaitableOnce() {
        Watch watch = watch(onClock(1));
        List<Runnable> armings = List.of(
                () -> watch.arm(permits, Duration.ZERO),
                () -> watch.arm(permits, ofSeconds(Long.MIN_VALUE)),
                () -> watch.arm(permits, clock.instant()),
                () -> watch.arm(permits, Instant.MIN));

        for (Runnable arming : armings) {
            arming.run();
            permits.release();
            arming.run();
            assertThat(watch.isArmed()).isFalse();
            clock.runDue();

            assertThat(events).containsExactly("TIMED_OUT at PT0S", "SIGNALLED at PT0S");
            events.clear();
        }
    }

    @Test
    void aWaitWithNoTimeOutOrAnEndlessOneGoesOnUntilItIsSignalled() {
        Pool pool = onClock(1);
        Event event = Event.manualReset(false);
        clock.advance(ofHours(1));
        watch(pool).arm(event);
        watch(pool).arm(event, ChronoUnit.FOREVER.getDuration());
        watch(pool).arm(event, Instant.MAX);

        clock.advance(ofDays(36_500));
        assertThat(events).isEmpty();
        event.set();
        clock.runDue();

        assertThat(events).hasSize(3).allMatch(seen -> seen.startsWith("SIGNALLED"));
    }

    @Test
    void armingAgainReplacesTheTimeOutWithALaterOneAnEarlierOneOrNone() {
        Watch watch = watch(onClock(1));

        watch.arm(permits, ofMinutes(1));
        watch.arm(permits, clock.instant().plus(ofMinutes(2)));
        clock.advance(ofMinutes(10));
        watch.arm(permits, clock.instant().plus(ofMinutes(2)));
        watch.arm(permits, ofMinutes(1));
        clock.advance(ofMinutes(10));
        watch.arm(permits, ofMinutes(1));
        watch.arm(permits);
        clock.advance(ofMinutes(10));

        assertThat(events).containsExactly("TIMED_OUT at PT2M", "TIMED_OUT at PT11M");
        assertThat(watch.isArmed()).isTrue();
    }

    @Test
    void aWaitThatIsDisarmedOrClosedDoesNotTimeOut() {
        Pool pool = onClock(1);
        Group closing = pool.group("closing").build();
        List<Watch> watches = List.of(watch(pool), watch(pool), watch(closing));
        watches.forEach(watch -> watch.arm(permits, LIMIT));

        watches.get(0).disarm();
        watches.get(1).close();
        closing.shutdown();
        clock.advance(ofHours(1));

        assertThat(events).isEmpty();
    }

    @Test
    void waitsTimeOutInOrderAmongTasks() {
        Pool pool = onClock(1);
        watch(pool).arm(permits, ofSeconds(4));
        pool.postAfter(ofSeconds(3), note("task"));
        watch(pool).arm(permits, clock.instant().plusSeconds(2));
        watch(pool).arm(permits, ofSeconds(1));

        clock.advance(LIMIT);

        assertThat(events)
                .containsExactly("TIMED_OUT at PT1S", "TIMED_OUT at PT2S", "task at PT3S", "TIMED_OUT at PT4S");
    }

    @Test
    void aWatchThatArmsItselfTimesOutEveryDayOfAWeek() {
        Watch daily = Watch.in(onClock(1), wakeup -> {
            events.add(Long.toString(clock.elapsed().toDays()));
            wakeup.watch().arm(permits, ofDays(1));
        });
        daily.arm(permits, ofDays(1));

        clock.advance(ofDays(7));

        assertThat(events).containsExactly("1", "2", "3", "4", "5", "6", "7");
    }

    @ParameterizedTest
    @ValueSource(ints = {-24, 24})
    void aJumpOfTheWallClockDoesNotMoveADelay(int hours) {
        watch(onClock(1)).arm(permits, ofHours(1));

        clock.setInstant(clock.instant().plus(ofHours(hours)));
        clock.advance(ofHours(2));

        assertThat(events).containsExactly("TIMED_OUT at PT1H");
    }

    @InEveryVenue
    void aJumpPastTheDeadlineIsSoonNoticed(Venue venue) {
        watch(open(venue)).arm(permits, clock.instant().plus(ofHours(1)));
        clock.advance(ofSeconds(1));

        clock.setInstant(clock.instant().plus(ofDays(1)));
        clock.advance(NOTICE);

        assertThat(events).singleElement().asString().startsWith("TIMED_OUT");
    }

    @Test
    void aJumpTowardsTheDeadlineBringsItForward() {
        watch(onClock(1)).arm(permits, clock.instant().plus(ofHours(1)));

        clock.setInstant(clock.instant().plus(ofMinutes(45)));
        clock.advance(ofHours(2));

        assertThat(events).containsExactly("TIMED_OUT at PT15M");
    }

    @Test
    void aJumpBackJustBeforeTheDeadlinePostponesIt() {
        watch(onClock(1)).arm(permits, clock.instant().plus(ofHours(1)));
        clock.advance(ofHours(1).minus(NANOSECOND));

        clock.setInstant(clock.instant().minus(ofHours(2)));
        clock.advance(ofHours(3));

        assertThat(events).containsExactly("TIMED_OUT at PT3H");
    }

    @Test
    void aPendingCallbackOutlastsItsGroupsLimitOnWaiting() {
        Group group = open(Venue.LOOP, Venue.Rules.maxQueueWait(LIMIT));
        group.pause();
        watch(group).arm(Event.autoReset(true));

        clock.advance(ofHours(1));
        group.resume();
        clock.runDue();

        assertThat(events).containsExactly("SIGNALLED at PT1H");
    }

    @InEveryVenue
    void theLimitOnRunningCountsFromTheStartOfTheCallbackAndNotOfTheWait(Venue venue) {
        Gate gate = gate();
        Watch.in(open(venue, Venue.Rules.maxRunTime(LIMIT)), wakeup -> gate.hold())
                .arm(permits, ofHours(1));

        clock.advance(ofHours(1).plus(LIMIT).minus(NANOSECOND));
        assertThat(gate.arrivals()).isOne();
        assertThat(gate.interrupts()).isZero();
        clock.advance(NANOSECOND);

        assertThat(gate.interrupts()).isOne();
    }

    private Watch watch(Group group) {
        return Watch.in(group, wakeup -> note(wakeup.cause().name()).run());
    }
}
