package dev.millpond;

import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.millpond.support.Fixture;
import dev.millpond.support.ObservedClock;
import dev.millpond.support.Threads;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** Putting off an alarm leaves its timer where it was, which the test kit's clock never does. */
class AlarmPutOffTest extends Fixture {
    private static final Duration NANOSECOND = ofNanos(1);

    private final ObservedClock clock = new ObservedClock();
    private final long start = clock.now();
    private final Pool pool = build(Pool.builder().threads(1, 1).tuning(tuning -> tuning.withClock(clock)));
    private final List<Duration> rings = new CopyOnWriteArrayList<>();
    private final Alarm alarm = pool.alarm(() -> rings.add(elapsed()));

    @Test
    void anAlarmThatIsPutOffRingsOnceAtItsLastTime() throws Exception {
        for (int second = 0; second < 30; second += 3) {
            advanceTo(ofSeconds(second));
            alarm.arm(ofSeconds(10));
        }
        assertRingsOnlyAt(ofSeconds(37));
    }

    @Test
    void itCanBeBroughtForwardAgainToBeforeOrAfterItsFirstTime() throws Exception {
        armAndPutOff();
        alarm.arm(ofSeconds(15));
        advanceTo(ofSeconds(12));
        alarm.arm(ofSeconds(8));
        alarm.arm(ofSeconds(1));
        assertRingsOnlyAt(ofSeconds(13));
    }

    @Test
    void aDelayOfZeroRingsAtOnceAndEndsThePutOff() throws Exception {
        armAndPutOff();
        alarm.arm(ZERO);
        alarm.drain();
        advanceTo(ofHours(1));
        assertThat(rings).containsExactly(ZERO);
    }

    @Test
    void aStallPastBothTimesRingsOnce() throws Exception {
        armAndPutOff();
        advanceTo(ofMinutes(1));
        eventually(() -> assertThat(rings).isNotEmpty());
        advanceTo(ofHours(1));
        assertThat(rings).containsExactly(ofMinutes(1));
    }

    @Test
    void aSpentAlarmIsArmedAfreshAndNotPutOff() throws Exception {
        armAndPutOff();
        advanceTo(ofSeconds(20));
        eventually(() -> assertThat(rings).hasSize(1));
        rings.clear();
        alarm.arm(ofSeconds(10));
        assertRingsOnlyAt(ofSeconds(30));
    }

    @Test
    void soIsADisarmedOne() throws Exception {
        armAndPutOff();
        assertThat(alarm.disarm()).isTrue();
        advanceTo(ofSeconds(25));
        alarm.arm(ofSeconds(10));
        assertRingsOnlyAt(ofSeconds(35));
    }

    @Test
    void aLaterDelayReplacesAPeriodInsteadOfPuttingItOff() throws Exception {
        armAndPutOff();
        alarm.arm(Schedule.every(ofSeconds(5)));
        alarm.arm(ofSeconds(30));
        assertRingsOnlyAt(ofSeconds(30));
    }

    @Test
    void aClosedAlarmCannotBePutOff() throws Exception {
        armAndPutOff();
        alarm.close();
        assertThatIllegalStateException().isThrownBy(() -> alarm.arm(ofSeconds(30)));
        advanceTo(ofHours(1));
        assertThat(rings).isEmpty();
    }

    @Test
    void puttingItOffForEverDoesNotOverflow() throws Exception {
        armAndPutOff();
        alarm.arm(ChronoUnit.FOREVER.getDuration());
        advanceTo(ofDays(36_500));
        assertThat(rings).isEmpty();
        assertThat(alarm.isArmed()).isTrue();
    }

    @Test
    void aPoolWithOnlyDistantAlarmsSleepsWithoutTicking() {
        alarm.arm(ofDays(30));
        pool.alarm(NOTHING).arm(Schedule.every(ofDays(30)).window(ofHours(1)));
        for (int day = 1; day <= 3; day++) {
            clock.advance(ofDays(1));
            clock.awaitAsleep(() -> Threads.of(pool.name()), ofDays(1));
        }
    }

    /** Leaves the timer at 10 s and the alarm at 20 s. */
    private void armAndPutOff() {
        alarm.arm(ofSeconds(10));
        alarm.arm(ofSeconds(20));
    }

    private void assertRingsOnlyAt(Duration time) throws Exception {
        advanceTo(time.minus(NANOSECOND));
        assertThat(rings).isEmpty();
        assertThat(alarm.isArmed()).isTrue();
        advanceTo(time);
        assertThat(alarm.isArmed()).isFalse();
        advanceTo(time.plusHours(1));
        assertThat(rings).containsExactly(time);
    }

    /** A task that is due at the new time shows when the pool has seen to all the timers before it. */
    private void advanceTo(Duration time) throws Exception {
        Duration step = time.minus(elapsed());
        Job<?> marker = pool.schedule(NOTHING, step.toNanos(), NANOSECONDS);
        clock.advance(step);
        marker.get();
        pool.drain();
    }

    private Duration elapsed() {
        return ofNanos(clock.now() - start);
    }
}
