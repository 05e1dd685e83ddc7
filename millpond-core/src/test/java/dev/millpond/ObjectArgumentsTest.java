package dev.millpond;

import static dev.millpond.support.Tasks.NOTHING;
import static dev.millpond.support.Tasks.named;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import dev.millpond.support.Fixture;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class ObjectArgumentsTest extends Fixture {
    private static final Duration HOUR = ofHours(1);
    private static final Schedule HOURLY = Schedule.every(HOUR);

    private final Pool pool = pool(1, 1);
    private final Alarm alarm = pool.alarm(named("reminder", NOTHING));

    @Test
    void aNullIsRefusedByNameAndChangesNothing() {
        alarm.arm(HOUR);
        assertNullRefused("callback", () -> pool.work(null), () -> pool.alarm(null));
        assertNullRefused("delay", () -> alarm.arm((Duration) null), () -> Schedule.after(null));
        assertNullRefused(
                "time",
                () -> alarm.arm((Instant) null),
                () -> Schedule.at(null),
                () -> Schedule.daily(null, ZoneOffset.UTC));
        assertNullRefused("schedule", () -> alarm.arm((Schedule) null));
        assertNullRefused("patience", () -> alarm.drain(null));
        assertNullRefused("name", () -> alarm.setName(null));
        assertNullRefused("period", () -> Schedule.every(null), () -> HOURLY.thenEvery(null));
        assertNullRefused("window", () -> HOURLY.window(null));
        assertNullRefused("zone", () -> Schedule.daily(LocalTime.NOON, null), () -> Schedule.local(null, last -> last));
        assertNullRefused("next", () -> Schedule.following(null), () -> Schedule.local(ZoneOffset.UTC, null));
        assertNullRefused("armedAt", () -> HOURLY.firstAfter(null));
        CallbackKind.EXECUTED.ask(pool, callback -> {
            assertNullRefused("action", () -> callback.onReturn(null));
            return callback;
        });
        assertThat(alarm.isArmed()).isTrue();
        assertThat(pool.discardAndClose().closed()).containsExactly(alarm);
    }

    @Test
    void aPeriodMustBePositiveAndAWindowNotNegative() {
        for (Duration period : List.of(ZERO, ofSeconds(-4))) {
            assertRefused(() -> Schedule.every(period), "period", period);
            assertRefused(() -> HOURLY.thenEvery(period), "period", period);
        }
        assertRefused(() -> HOURLY.window(ofNanos(-1)), "window", ofNanos(-1));
    }

    @Test
    void aCalendarTakesNoPeriod() {
        Schedule daily = Schedule.daily(LocalTime.NOON, ZoneOffset.UTC);
        assertThatIllegalStateException().isThrownBy(() -> daily.thenEvery(HOUR));
        assertThatIllegalStateException()
                .isThrownBy(() -> daily.window(HOUR).overlapping().thenEvery(HOUR));
    }

    @Test
    void aCalendarThatFailsAtOnceFailsTheArmingAndLeavesTheOldOne() {
        alarm.arm(HOUR);
        for (Schedule broken :
                List.of(Schedule.following(last -> last), Schedule.local(ZoneOffset.UTC, last -> last.minusDays(1)))) {
            assertThatIllegalStateException()
                    .isThrownBy(() -> alarm.arm(broken))
                    .withMessageContaining("later");
        }
        assertThat(alarm.isArmed()).isTrue();
    }

    @Test
    void anObjectIsCalledAfterItsCallbackUntilItIsGivenANameThatIsNotBlank() {
        assertRefused(() -> alarm.setName(" "), "name", "blank");
        assertThat(alarm.name()).isEqualTo("reminder");
        alarm.setName("idle time-out");
        assertThat(alarm.name()).isEqualTo("idle time-out");
        assertThat(alarm).hasToString("idle time-out");
    }

    @Test
    void aScheduleSaysWhenItWouldFirstBeDue() {
        Instant now = Instant.parse("2027-01-04T12:00:00Z");
        assertThat(HOURLY.firstAfter(now)).contains(now.plus(HOUR));
        assertThat(Schedule.after(HOUR.negated()).firstAfter(now)).contains(now);
        assertThat(Schedule.at(now.plus(HOUR)).thenEvery(ofDays(1)).firstAfter(now))
                .contains(now.plus(HOUR));
        assertThat(Schedule.at(Instant.MIN).firstAfter(now)).contains(now);
        assertThat(Schedule.daily(LocalTime.NOON, ZoneOffset.UTC).firstAfter(now))
                .contains(now.plus(ofDays(1)));
        assertThat(Schedule.following(last -> null).firstAfter(now)).isEmpty();
    }

    private static void assertNullRefused(String name, ThrowingCallable... calls) {
        for (ThrowingCallable call : calls) {
            assertThatNullPointerException().isThrownBy(call).withMessage(name + " must not be null");
        }
    }

    private static void assertRefused(ThrowingCallable call, String setting, Object value) {
        assertThatIllegalArgumentException().isThrownBy(call).withMessageContainingAll(setting, value.toString());
    }
}
