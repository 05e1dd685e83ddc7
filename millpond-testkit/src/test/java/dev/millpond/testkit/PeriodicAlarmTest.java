package dev.millpond.testkit;

import static dev.millpond.support.Tasks.NOTHING;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.Alarm;
import dev.millpond.Group;
import dev.millpond.Pool;
import dev.millpond.Schedule;
import dev.millpond.support.Failures;
import dev.millpond.support.Gate;
import org.junit.jupiter.api.Test;

class PeriodicAlarmTest extends AlarmFixture {
    private static final Schedule EACH_SECOND = Schedule.every(ofSeconds(1));

    @InEveryVenue
    void itRingsAtItsFirstTimeAndThenEachPeriodUntilItIsDisarmed(Venue venue) {
        Alarm alarm = armed(open(venue), Schedule.after(ofSeconds(3)).thenEvery(LIMIT), note("tick"));
        clock.advance(ofSeconds(25));
        assertThat(alarm.isArmed()).isTrue();
        assertThat(alarm.disarm()).isTrue();
        clock.advance(ofHours(1));
        assertThat(events).containsExactly("tick at PT3S", "tick at PT13S", "tick at PT23S");
    }

    @InEveryVenue
    void aStallMergesItsTicksIntoOneRunAndKeepsThePhase(Venue venue) {
        Group group = open(venue);
        Gate gate = block(venue, group);
        ticking(group, EACH_SECOND, NOTHING);
        clock.advance(ofMillis(30_500));
        release(gate);
        clock.advance(ofSeconds(2));
        assertThat(events).containsExactly("29 missed at PT30.5S", "0 missed at PT31S", "0 missed at PT32S");
    }

    @InEveryVenue
    void soDoesAPause(Venue venue) {
        Group group = open(venue);
        ticking(group, EACH_SECOND, NOTHING);
        group.pause();
        clock.advance(ofMillis(5_500));
        assertThat(group.snapshot().pending()).isOne();
        group.resume();
        clock.advance(ofSeconds(1));
        assertThat(events).containsExactly("4 missed at PT5.5S", "0 missed at PT6S");
    }

    @InEveryVenue
    void soDoesASlowRunWhichNoOtherOverlaps(Venue venue) {
        Gate gate = gate();
        ticking(open(venue), EACH_SECOND, gate::hold);
        clock.advance(ofMillis(4_500));
        release(gate);
        clock.advance(ofSeconds(1));
        assertThat(events).containsExactly("0 missed at PT1S", "2 missed at PT4.5S", "0 missed at PT5S");
    }

    @InEveryVenue
    void anOverlappingAlarmRunsForEveryTickAndAsManyAtOnceAsTheGroupAllows(Venue venue) {
        Gate gate = gate();
        ticking(open(venue), EACH_SECOND.overlapping(), gate::hold);
        clock.advance(ofSeconds(7));
        assertThat(gate.arrivals()).isEqualTo(venue.width);
        release(gate);
        assertThat(events).hasSize(7).allMatch(event -> event.startsWith("0 missed"));
    }

    @InEverySerialVenue
    void anOverlappingAlarmThatHasFallenBehindTakesTurnsWithOtherTimers(Venue venue) {
        Group group = open(venue);
        armed(group, EACH_SECOND.overlapping(), () -> events.add("tick"));
        armed(group, Schedule.after(ofSeconds(2)), () -> events.add("alarm"));
        group.schedule(() -> events.add("task"), 3, SECONDS);
        group.pause();
        clock.advance(ofSeconds(30));
        group.resume();
        clock.runDue();
        assertThat(events).hasSize(32);
        assertThat(events.stream().limit(10)).contains("alarm", "task");
    }

    @InEveryVenue
    void aCallbackThatThrowsIsReportedByNameAndTheAlarmKeepsGoing(Venue venue) {
        var failure = new IllegalStateException("third run");
        Alarm alarm = ticking(open(venue), Schedule.every(ofMillis(100)), () -> {
            if (events.size() == 3) {
                throw failure;
            }
        });
        alarm.setName("heartbeat");
        clock.advance(ofMillis(500));
        assertThat(failures.reported()).containsExactly(new Failures.Failure("heartbeat", failure));
        assertThat(events).hasSize(5);
        assertThat(alarm.isArmed()).isTrue();
    }

    @Test
    void aDiscardLosesThePendingTicksAndTheAlarmGoesOn() {
        Pool pool = onClock(2);
        Alarm merging = ticking(pool, EACH_SECOND, NOTHING);
        Alarm overlapping = ticking(pool, EACH_SECOND.overlapping(), NOTHING);
        pool.pause();
        clock.advance(ofSeconds(3));
        assertThat(merging.discardPending()).isOne();
        assertThat(overlapping.discardPending()).isEqualTo(3);
        pool.resume();
        clock.advance(ofSeconds(1));
        assertThat(events).containsExactly("0 missed at PT4S", "0 missed at PT4S");
    }

    @Test
    void theTicksOfANewArmingAreNotMergedIntoThePendingRunOfTheOld() {
        Pool pool = onClock(2);
        Alarm alarm = ticking(pool, EACH_SECOND, NOTHING);
        pool.pause();
        clock.advance(ofSeconds(3));
        alarm.arm(Schedule.every(LIMIT));
        clock.advance(ofSeconds(20));
        pool.resume();
        clock.advance(LIMIT);
        assertThat(events).containsExactly("2 missed at PT23S", "1 missed at PT23S", "0 missed at PT33S");
    }

    @Test
    void aCallbackMayChangeItsOwnPeriodOrEndIt() {
        Pool pool = onClock(2);
        armed(pool, EACH_SECOND, () -> {
            note("tick").run();
            Alarm own = (Alarm) pool.currentCallback().source().orElseThrow();
            if (events.size() == 2) {
                own.arm(Schedule.every(LIMIT));
            } else if (events.size() == 4) {
                own.disarm();
            }
        });
        clock.advance(ofHours(1));
        assertThat(events).containsExactly("tick at PT1S", "tick at PT2S", "tick at PT12S", "tick at PT22S");
    }

    @Test
    void aFirstInstantInThePastRingsOnceAtOnceAndSetsThePhase() {
        ticking(onClock(1), Schedule.at(clock.instant().minusSeconds(33)).thenEvery(LIMIT), NOTHING);
        clock.advance(ofSeconds(20));
        assertThat(events).containsExactly("0 missed at PT0S", "0 missed at PT7S", "0 missed at PT17S");
    }

    @Test
    void aSlowAlarmDelaysNoOtherWhileAWorkerIsFree() {
        Pool pool = onClock(2);
        armed(pool, EACH_SECOND, gate()::hold);
        armed(pool, Schedule.every(ofSeconds(2)), note("tick"));
        clock.advance(ofSeconds(4));
        assertThat(events).containsExactly("tick at PT2S", "tick at PT4S");
    }
}
