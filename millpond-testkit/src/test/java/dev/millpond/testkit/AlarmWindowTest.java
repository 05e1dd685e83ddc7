package dev.millpond.testkit;

import static dev.millpond.support.Tasks.NOTHING;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.Alarm;
import dev.millpond.Group;
import dev.millpond.Pool;
import dev.millpond.Schedule;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The clock stops only where the pool would wake, so each distinct time of ringing is one wake-up. */
class AlarmWindowTest extends AlarmFixture {
    private final Pool pool = onClock(1);

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void overlappingWindowsShareOneWakeUpAndALaterOneGetsItsOwn(boolean byWallClock) {
        for (int second : List.of(3, 1, 2, 8)) {
            Duration delay = ofSeconds(second);
            Schedule due = byWallClock ? Schedule.at(clock.instant().plus(delay)) : Schedule.after(delay);
            armed(pool, due.window(ofSeconds(4)), note("due " + second));
        }
        clock.advance(ofMinutes(1));
        assertThat(events)
                .containsExactlyInAnyOrder("due 1 at PT5S", "due 2 at PT5S", "due 3 at PT5S", "due 8 at PT12S");
    }

    @Test
    void anOpenWindowJoinsAWakeUpThatIsNeededAnyway() {
        armed(pool, Schedule.after(ofSeconds(1)).window(ofHours(1)), note("open"));
        armed(pool, Schedule.after(ofSeconds(11)).window(ofHours(1)), note("shut"));
        pool.schedule(note("task"), 10, SECONDS);
        clock.advance(ofMinutes(1));
        assertThat(events).containsExactlyInAnyOrder("task at PT10S", "open at PT10S");
    }

    @ParameterizedTest
    @CsvSource({"0, 200", "1000, 10"})
    void windowsCutTheWakeUpsOfManyAlarmsInManyGroups(long windowMillis, int wakeUps) {
        for (int i = 1; i <= 200; i++) {
            Group group = pool.group("tenant").build();
            ringing(group, Schedule.after(ofMillis(i * 50L)).window(ofMillis(windowMillis)));
        }
        clock.advance(ofMinutes(1));
        assertThat(rings).hasSize(200);
        assertThat(Set.copyOf(rings)).hasSize(wakeUps);
    }

    @Test
    void everyAlarmRingsInsideItsOwnWindow() {
        var random = new SplittableRandom(1);
        for (int i = 0; i < 200; i++) {
            Duration due = ofMillis(1 + random.nextInt(60_000));
            Duration window = ofMillis(random.nextInt(5_000));
            Schedule schedule = random.nextBoolean()
                    ? Schedule.after(due)
                    : Schedule.at(clock.instant().plus(due));
            armed(pool, schedule.window(window), () -> {
                assertThat(clock.elapsed()).isBetween(due, due.plus(window));
                events.add("rang");
            });
        }
        clock.advance(ofMinutes(2));
        assertThat(failures.reported()).isEmpty();
        assertThat(events).hasSize(200);
    }

    @Test
    void aWindowDoesNotShiftThePhaseOfAPeriod() {
        ticking(pool, Schedule.every(LIMIT).window(ofSeconds(3)), NOTHING);
        clock.advance(ofSeconds(35));
        assertThat(events).containsExactly("0 missed at PT13S", "0 missed at PT23S", "0 missed at PT33S");
    }

    @Test
    void aWindowIsCutToHalfThePeriodSoThatALateWakeUpLosesNoTick() {
        ticking(pool, Schedule.every(LIMIT).window(ofHours(1)), NOTHING);
        clock.advance(ofSeconds(29));
        assertThat(events).containsExactly("0 missed at PT15S", "0 missed at PT25S");
    }

    @Test
    void anAlarmThatIsDisarmedInsideItsWindowNeverRings() {
        Alarm alarm = ringing(pool, Schedule.after(ofSeconds(1)).window(LIMIT));
        clock.advance(ofSeconds(5));
        assertThat(alarm.disarm()).isTrue();
        clock.advance(ofMinutes(1));
        assertThat(rings).isEmpty();
    }
}
