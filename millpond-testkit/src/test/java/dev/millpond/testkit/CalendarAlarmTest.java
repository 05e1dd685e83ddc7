package dev.millpond.testkit;

import static dev.millpond.support.Tasks.NOTHING;
import static dev.millpond.support.Tasks.throwing;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.Alarm;
import dev.millpond.Group;
import dev.millpond.Pool;
import dev.millpond.Schedule;
import dev.millpond.support.Gate;
import java.time.Instant;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CalendarAlarmTest extends AlarmFixture {
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
    private static final Schedule NIGHTLY = Schedule.daily(LocalTime.of(2, 30), BERLIN);
    private static final Schedule EACH_MINUTE = Schedule.following(last -> last.plusSeconds(60));

    private final Pool pool = onClock(2);

    @Test
    void aDailyTimeThatSummerTimeSkipsRingsOnceJustAfterTheGap() {
        startAt("2027-03-27T02:00+01:00");
        ringing(pool, NIGHTLY);
        clock.advance(ofHours(49));
        assertRangAt("2027-03-27T02:30+01:00", "2027-03-28T03:00+02:00", "2027-03-29T02:30+02:00");
    }

    @Test
    void oneThatItRepeatsRingsOnceWhileAPeriodHasNoGap() {
        startAt("2027-10-31T01:00+02:00");
        ringing(pool, NIGHTLY);
        Alarm periodic = ticking(pool, Schedule.every(ofMinutes(15)), NOTHING);
        clock.advance(ofHours(4));
        periodic.close();
        clock.advance(ofHours(24));
        assertRangAt("2027-10-31T02:30+02:00", "2027-11-01T02:30+01:00");
        assertThat(events).hasSize(16);
    }

    @Test
    void anArmingInTheRepeatedHourDoesNotRingForItAgain() {
        Instant secondTime = OffsetDateTime.parse("2027-10-31T02:10+01:00").toInstant();
        assertThat(NIGHTLY.firstAfter(secondTime))
                .contains(OffsetDateTime.parse("2027-11-01T02:30+01:00").toInstant());
    }

    @Test
    void severalLocalTimesInTheGapRingOnceTogether() {
        startAt("2027-03-28T01:30+01:00");
        ringing(pool, Schedule.local(BERLIN, last -> last.plusMinutes(20)));
        clock.advance(ofMinutes(50));
        assertRangAt("2027-03-28T01:50+01:00", "2027-03-28T03:00+02:00", "2027-03-28T03:20+02:00");
    }

    @Test
    void localTimesInTheRepeatedHourRingTheFirstTimeOnly() {
        startAt("2027-10-31T01:30+02:00");
        ringing(pool, Schedule.local(BERLIN, last -> last.plusMinutes(30)));
        clock.advance(ofMinutes(150));
        assertRangAt("2027-10-31T02:00+02:00", "2027-10-31T02:30+02:00", "2027-10-31T03:00+01:00");
    }

    @Test
    void aSimulatedWeekRunsExactlyWhatFallsDueInOrder() {
        armed(pool, Schedule.daily(LocalTime.NOON, ZoneOffset.UTC), () -> events.add("daily"));
        armed(pool, Schedule.every(ofDays(3)), () -> events.add("periodic"));
        pool.alarm(() -> events.add("instant")).arm(clock.instant().plus(ofDays(2)));
        pool.schedule(() -> events.add("task"), 5 * 24, HOURS);
        clock.advance(ofDays(7));
        assertThat(String.join(" ", events))
                .isEqualTo("daily daily instant daily periodic daily daily task daily periodic daily");
    }

    @InEveryVenue
    void aFunctionIsGivenEachDueTimeAndEndsTheSeriesWithNull(Venue venue) {
        Alarm alarm = ticking(
                open(venue),
                Schedule.following(last ->
                        last.getEpochSecond() < 7 ? Instant.ofEpochSecond(last.getEpochSecond() * 2 + 1) : null),
                NOTHING);
        clock.advance(ofSeconds(5));
        assertThat(alarm.isArmed()).isTrue();
        clock.advance(ofMinutes(1));
        assertThat(alarm.isArmed()).isFalse();
        assertThat(events).containsExactly("0 missed at PT1S", "0 missed at PT3S", "0 missed at PT7S");
    }

    @Test
    void aCalendarWithNoTimeToComeDisarmsTheAlarm() {
        Alarm alarm = ringing(pool, Schedule.after(LIMIT));
        alarm.arm(Schedule.following(last -> null));
        assertThat(alarm.isArmed()).isFalse();
        clock.advance(LIMIT);
        assertThat(rings).isEmpty();
    }

    @InEveryVenue
    void runsMissedDuringAStallMergeIntoOne(Venue venue) {
        Group group = open(venue);
        Gate gate = block(venue, group);
        ticking(group, EACH_MINUTE, NOTHING);
        clock.advance(ofSeconds(210));
        release(gate);
        clock.advance(ofMinutes(1));
        assertThat(events).containsExactly("2 missed at PT3M30S", "0 missed at PT4M");
    }

    @Test
    void soDoThoseMissedDuringASlowRun() {
        Gate gate = gate();
        ticking(pool, EACH_MINUTE, gate::hold);
        clock.advance(ofSeconds(270));
        release(gate);
        clock.advance(ofMinutes(1));
        assertThat(events).containsExactly("0 missed at PT1M", "2 missed at PT4M30S", "0 missed at PT5M");
    }

    @ParameterizedTest
    @CsvSource({"1, 1439", "36500, 10000"})
    void andThoseMissedDuringASleepOfAnyLength(int days, int missed) {
        ticking(pool, EACH_MINUTE, NOTHING);
        jump(ofDays(days));
        clock.advance(ofSeconds(20));
        assertThat(events).singleElement().asString().startsWith(missed + " missed");
        clock.advance(ofMinutes(1));
        assertThat(events).hasSize(2).last().asString().startsWith("0 missed");
    }

    @Test
    void anOverlappingCalendarRunsForEveryTime() {
        Gate gate = gate();
        ticking(pool, EACH_MINUTE.overlapping(), gate::hold);
        clock.advance(ofMinutes(5));
        assertThat(gate.arrivals()).isEqualTo(2);
        release(gate);
        assertThat(events).hasSize(5).allMatch(event -> event.startsWith("0 missed"));
    }

    @Test
    void aStepBackDoesNotRepeatATimeThatHasRung() {
        ringing(pool, EACH_MINUTE);
        clock.advance(ofSeconds(90));
        jump(ofMinutes(-1));
        clock.advance(ofSeconds(100));
        assertThat(rings).containsExactly(Instant.ofEpochSecond(60), Instant.ofEpochSecond(120));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCalendarGoesOnAfterItsPendingRunIsDiscarded(boolean byTheGroup) {
        Alarm alarm = ticking(pool, EACH_MINUTE, NOTHING);
        pool.pause();
        clock.advance(ofSeconds(150));
        assertThat(byTheGroup ? pool.discardPending().size() : alarm.discardPending())
                .isOne();
        pool.resume();
        clock.advance(ofMinutes(1));
        assertThat(events).containsExactly("0 missed at PT3M");
    }

    @Test
    void aPendingRunDoesNotReviveACalendarThatWasDisarmedOrReplaced() {
        Alarm disarmed = armed(pool, EACH_MINUTE, note("disarmed"));
        Alarm replaced = armed(pool, EACH_MINUTE, note("replaced"));
        pool.pause();
        clock.advance(ofMinutes(1));
        assertThat(disarmed.disarm()).isTrue();
        replaced.arm(ofMinutes(5));
        pool.resume();
        clock.advance(ofMinutes(10));
        assertThat(events).containsExactlyInAnyOrder("disarmed at PT1M", "replaced at PT1M", "replaced at PT6M");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFunctionThatThrowsOrStandsStillIsReportedAndDisarmsTheAlarm(boolean throwsIt) {
        Instant first = clock.instant().plus(LIMIT);
        Alarm alarm = ringing(pool, Schedule.following(last -> {
            if (throwsIt && last.equals(first)) {
                throw new IllegalStateException("no later holidays are known");
            }
            return first;
        }));
        alarm.setName("payroll");
        clock.advance(ofMinutes(1));
        assertThat(rings).containsExactly(first);
        assertThat(alarm.isArmed()).isFalse();
        assertThat(failures.awaitOnly().task()).isEqualTo("payroll");
        assertThat(failures.awaitOnly().cause()).hasMessageContaining("later");
    }

    @Test
    void aCallbackThatThrowsDoesNotEndTheCalendar() {
        ticking(pool, EACH_MINUTE, throwing(new IllegalStateException("broken")));
        clock.advance(ofMinutes(3));
        assertThat(failures.reported()).hasSize(3);
    }

    private void startAt(String time) {
        clock.setInstant(OffsetDateTime.parse(time).toInstant());
    }

    private void assertRangAt(String... times) {
        assertThat(rings)
                .map(time -> time.atZone(BERLIN).toOffsetDateTime().toString())
                .containsExactly(times);
    }
}
