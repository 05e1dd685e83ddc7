package dev.millpond.testkit;

import static dev.millpond.support.Tasks.NOTHING;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.Pool;
import dev.millpond.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An instant follows the wall clock, and a delay or a period does not. */
class WallClockAlarmTest extends AlarmFixture {
    private static final Instant NOON = Instant.parse("2027-01-04T12:00:00Z");
    private static final Duration NOTICE = ofSeconds(20);

    private final Pool pool = onClock(1);

    @BeforeEach
    void startAtFiveToNoon() {
        clock.setInstant(NOON.minus(ofMinutes(5)));
    }

    @InEveryVenue
    void anAlarmRingsOnceAtItsInstant(Venue venue) {
        Instant time = NOON.minus(ofMinutes(4)).plusNanos(7);
        open(venue).alarm(() -> rings.add(clock.instant())).arm(time);
        clock.advance(ofMinutes(10));
        assertThat(rings).containsExactly(time);
    }

    @Test
    void aWallClockThatRunsSlowIsWaitedFor() {
        ringing(pool, Schedule.at(NOON));
        clock.advance(ofMinutes(5).minusMillis(1));
        jump(ofMillis(-300));
        clock.advance(ofMinutes(1));
        assertThat(rings).containsExactly(NOON);
    }

    @ParameterizedTest
    @ValueSource(ints = {-30, 3})
    void aSleepOrAStepThatEndsBeforeTheInstantChangesNothing(int minutes) {
        ringing(pool, Schedule.at(NOON));
        clock.advance(ofSeconds(7));
        jump(ofMinutes(minutes));
        clock.advance(ofHours(1));
        assertThat(rings).containsExactly(NOON);
    }

    @Test
    void aSleepThroughTheInstantRingsSoonAfterWakingAndOnlyOnce() {
        ringing(pool, Schedule.at(NOON));
        clock.advance(ofSeconds(7));
        jump(ofHours(2));
        clock.advance(NOTICE);
        assertThat(rings).singleElement().matches(NOON::isBefore);

        clock.setInstant(NOON.minusSeconds(1));
        clock.advance(ofMinutes(10));
        assertThat(rings).hasSize(1);
    }

    @Test
    void alarmsThatASleepHasPassedRingInTheOrderOfTheirInstants() {
        for (int minute : List.of(3, 1, 2)) {
            pool.alarm(() -> events.add("minute " + minute)).arm(NOON.plus(ofMinutes(minute)));
        }
        jump(ofHours(2));
        clock.advance(NOTICE);
        assertThat(events).containsExactly("minute 1", "minute 2", "minute 3");
    }

    @Test
    void stepsForwardAndBackAffectNeitherADelayNorAPeriod() {
        pool.alarm(note("delay")).arm(LIMIT);
        ticking(pool, Schedule.every(ofSeconds(4)), NOTHING);
        // With this armed, the pool does read the wall clock.
        pool.alarm(NOTHING).arm(NOON.plus(ofDays(1)));
        clock.advance(ofSeconds(3));
        jump(ofHours(1));
        clock.advance(ofSeconds(3));
        jump(ofHours(-2));
        clock.advance(ofSeconds(7));
        assertThat(events)
                .containsExactly("0 missed at PT4S", "0 missed at PT8S", "delay at PT10S", "0 missed at PT12S");
    }

    @Test
    void aPeriodAfterAnInstantFollowsTheWallClockOnlyToItsFirstRun() {
        ticking(pool, Schedule.at(NOON).thenEvery(ofMinutes(1)), NOTHING);
        jump(ofMinutes(2));
        clock.advance(ofMinutes(3));
        jump(ofHours(1));
        clock.advance(ofMinutes(2));
        assertThat(events).containsExactly("0 missed at PT3M", "0 missed at PT4M", "0 missed at PT5M");
    }
}
