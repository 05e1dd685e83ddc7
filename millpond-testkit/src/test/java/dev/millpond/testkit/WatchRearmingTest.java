package dev.millpond.testkit;

import static dev.millpond.waits.Wakeup.Cause.SIGNALLED;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Gate;
import dev.millpond.waits.Event;
import dev.millpond.waits.Watch;
import java.time.Duration;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A callback that arms its watch again on the same waitable, while the timer of the signalled wait is still set. */
@ParameterizedClass
@ValueSource(booleans = {false, true})
class WatchRearmingTest extends ClockFixture {
    private final boolean byWallClock;
    private final Event event = Event.autoReset(false);

    WatchRearmingTest(boolean byWallClock) {
        this.byWallClock = byWallClock;
    }

    @Test
    void eachSignalPutsOffAnIdleTimeOut() {
        signalAfterOneSecond(watch -> arm(watch, LIMIT));
        for (int i = 0; i < 2; i++) {
            clock.advance(ofSeconds(8));
            event.set();
        }

        clock.advance(ofHours(1));

        assertThat(events)
                .containsExactly("SIGNALLED at PT1S", "SIGNALLED at PT9S", "SIGNALLED at PT17S", "TIMED_OUT at PT27S");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2, 9, 30})
    void theNewTimeOutHoldsWhetherItFallsBeforeOnOrAfterTheOld(int seconds) {
        signalAfterOneSecond(watch -> arm(watch, ofSeconds(seconds)));

        clock.advance(ofHours(1));

        assertThat(events).containsExactly("SIGNALLED at PT1S", "TIMED_OUT at " + ofSeconds(1 + seconds));
    }

    @Test
    void theNewTimeOutMayGoByTheOtherClock() {
        signalAfterOneSecond(watch -> arm(watch, ofHours(1), !byWallClock));

        clock.setInstant(clock.instant().plus(ofMinutes(30)));
        clock.advance(ofHours(2));

        assertThat(events).last().isEqualTo(byWallClock ? "TIMED_OUT at PT1H1S" : "TIMED_OUT at PT30M1S");
    }

    @Test
    void anArmingWithNoTimeOutIsNotEndedByTheOldOne() {
        Watch watch = signalAfterOneSecond(again -> again.arm(event));

        clock.advance(ofHours(1));

        assertThat(events).containsExactly("SIGNALLED at PT1S");
        assertThat(watch.isArmed()).isTrue();
    }

    @Test
    void theOldTimeOutMayPassWhileTheCallbackRuns() {
        Gate gate = gate();
        signalAfterOneSecond(watch -> {
            gate.hold();
            arm(watch, LIMIT);
        });

        clock.advance(ofSeconds(19));
        release(gate);
        clock.advance(ofHours(1));

        assertThat(events).containsExactly("SIGNALLED at PT1S", "TIMED_OUT at PT30S");
    }

    @Test
    void aDisarmEndsBothTimeOutsAndLeavesTheNextSignal() {
        Watch watch = signalAfterOneSecond(again -> arm(again, LIMIT));

        assertThat(watch.disarm()).isTrue();
        event.set();
        clock.advance(ofHours(1));

        assertThat(events).containsExactly("SIGNALLED at PT1S");
        assertThat(event.isSet()).isTrue();
    }

    @Test
    void untilItsCallbackArmsItAWatchIsNotArmedAndTakesNothing() {
        Gate gate = gate();
        Watch watch = signalAfterOneSecond(again -> gate.hold());

        assertThat(watch.isArmed()).isFalse();
        assertThat(watch.disarm()).isFalse();
        event.set();
        release(gate);
        clock.advance(ofHours(1));

        assertThat(events).containsExactly("SIGNALLED at PT1S");
        assertThat(event.isSet()).isTrue();
    }

    /** Arms a watch for {@link #LIMIT}, and has it take the given step after each signal. */
    private Watch signalAfterOneSecond(Consumer<Watch> afterSignal) {
        Watch watch = Watch.in(onClock(2), wakeup -> {
            note(wakeup.cause().name()).run();
            if (wakeup.cause() == SIGNALLED) {
                afterSignal.accept(wakeup.watch());
            }
        });
        arm(watch, LIMIT);
        clock.advance(ofSeconds(1));
        event.set();
        clock.runDue();
        return watch;
    }

    private void arm(Watch watch, Duration timeout) {
        arm(watch, timeout, byWallClock);
    }

    private void arm(Watch watch, Duration timeout, boolean asInstant) {
        if (asInstant) {
            watch.arm(event, clock.instant().plus(timeout));
        } else {
            watch.arm(event, timeout);
        }
    }
}
