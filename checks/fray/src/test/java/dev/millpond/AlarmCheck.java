package dev.millpond;

import static dev.millpond.model.Threads.dawdle;
import static dev.millpond.model.Threads.race;
import static dev.millpond.model.Threads.settle;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.model.Rendezvous;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An alarm that is armed again just as it rings keeps the new time exactly, and the old one queues nothing more. */
class AlarmCheck {
    private static final Duration OLD_DELAY = ofSeconds(1);
    private static final Duration NEW_DELAY = ofSeconds(3);

    /** How an alarm that waits out a plain delay is given a later one. */
    enum Path {
        PUT_OFF,
        LOCKED;

        void reArm(Alarm alarm) {
            if (this == PUT_OFF) {
                alarm.arm(NEW_DELAY);
            } else {
                alarm.arm(Schedule.after(NEW_DELAY));
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void reArmingAgainstRinging(Path path) {
        Rig.exploreObjects((rig, group) -> {
            Probe rings = new Probe();
            Alarm alarm = aboutToRing(rig, group, rings);
            path.reArm(alarm);
            assertKeepsOnlyTheNewTime(rig, group, alarm, rings);
        });
    }

    @Test
    void puttingOffAgainstTheLastLookBeforeRinging() {
        Rig.exploreObjects((rig, group) -> {
            Probe rings = new Probe();
            Alarm alarm = group.alarm(rings);
            alarm.arm(OLD_DELAY);
            settle();
            Rendezvous.meetAfter(() -> rig.clock.advance(OLD_DELAY));
            Path.PUT_OFF.reArm(alarm);
            assertKeepsOnlyTheNewTime(rig, group, alarm, rings);
        });
    }

    @Test
    void replacingAPeriodAgainstATick() {
        Rig.exploreObjects((rig, group) -> {
            Probe rings = new Probe();
            Alarm alarm = group.alarm(rings);
            alarm.arm(Schedule.every(OLD_DELAY));
            reachTheOldTime(rig);
            alarm.arm(NEW_DELAY);
            assertKeepsOnlyTheNewTime(rig, group, alarm, rings);
        });
    }

    @ParameterizedTest
    @EnumSource
    void disarmAgainstReArmingAndRinging(Path path) {
        Rig.exploreObjects((rig, group) -> {
            Probe rings = new Probe();
            Alarm alarm = aboutToRing(rig, group, rings);
            AtomicBoolean disarmed = new AtomicBoolean();
            race(() -> path.reArm(alarm), () -> disarmed.set(alarm.disarm()));
            settle();
            boolean armed = alarm.isArmed();
            int oldRings = rings.runs();
            // If the old setting rang, the new one is either disarmed or still armed. If not, the disarm found one.
            assertThat(disarmed.get()).as("disarmed").isEqualTo(oldRings == 0 || !armed);
            rig.pass(NEW_DELAY);
            assertThat(rings.runs() - oldRings).as("rings at the new time").isEqualTo(armed ? 1 : 0);
        });
    }

    @ParameterizedTest
    @EnumSource
    void closeAgainstReArmingAndRinging(Path path) {
        Rig.exploreObjects((rig, group) -> {
            Probe rings = new Probe();
            Alarm alarm = aboutToRing(rig, group, rings);
            AtomicLong queuedByTheClose = new AtomicLong();
            race(() -> reArmUnlessClosed(path, alarm), () -> {
                alarm.close();
                queuedByTheClose.set(group.snapshot().accepted());
            });
            assertThat(alarm.isArmed()).as("armed").isFalse();
            // No time passes, so a timer that was left behind would hold the pool open.
            rig.assertEndsInOrder();
            assertThat(queuedByTheClose).as("callbacks queued by the close").hasValue(rings.runs());
        });
    }

    private static Alarm aboutToRing(Rig rig, Group group, Probe rings) throws InterruptedException {
        Alarm alarm = group.alarm(rings);
        alarm.arm(OLD_DELAY);
        reachTheOldTime(rig);
        return alarm;
    }

    /** Returns with a worker somewhere on its way to the timer. */
    private static void reachTheOldTime(Rig rig) throws InterruptedException {
        settle();
        rig.clock.advance(OLD_DELAY);
        dawdle();
    }

    private static void reArmUnlessClosed(Path path, Alarm alarm) {
        try {
            path.reArm(alarm);
        } catch (IllegalStateException refused) {
            assertThat(alarm.isClosed()).as("closed after a refusal").isTrue();
        }
    }

    private static void assertKeepsOnlyTheNewTime(Rig rig, Group group, Alarm alarm, Probe rings)
            throws InterruptedException {
        long oldRings = group.snapshot().accepted();
        assertThat(oldRings).as("callbacks of the old setting").isLessThan(2);
        rig.pass(NEW_DELAY.minusNanos(1));
        assertThat(rings.runs() - oldRings).as("rings before the new time").isZero();
        assertThat(alarm.isArmed()).as("armed before the new time").isTrue();
        rig.pass(ofNanos(1));
        assertThat(rings.runs() - oldRings).as("rings at the new time").isOne();
        assertThat(alarm.isArmed()).as("armed after the new time").isFalse();
    }
}
