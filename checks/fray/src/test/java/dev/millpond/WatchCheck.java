package dev.millpond;

import static dev.millpond.model.Threads.dawdle;
import static dev.millpond.model.Threads.race;
import static dev.millpond.model.Threads.settle;
import static dev.millpond.waits.Wakeup.Cause.SIGNALLED;
import static dev.millpond.waits.Wakeup.Cause.TIMED_OUT;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.waits.Permits;
import dev.millpond.waits.Wakeup;
import dev.millpond.waits.Watch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever races to end a wait, one of them does, and a permit is taken only by a callback that reports it. */
class WatchCheck {
    private static final Duration TIMEOUT = ofSeconds(1);

    @Test
    void signalAgainstTimeOutAgainstDisarm() {
        Rig.exploreObjects((rig, group) -> {
            Watcher watcher = new Watcher(group);
            Permits permits = Permits.of(0, 1);
            watcher.watch.arm(permits, TIMEOUT);
            settle();
            AtomicBoolean disarmed = new AtomicBoolean();
            rig.clock.advance(TIMEOUT);
            dawdle();
            race(permits::release, () -> disarmed.set(watcher.watch.disarm()));
            settle();
            assertThat(watcher.wakeups).as("callbacks").hasSize(disarmed.get() ? 0 : 1);
            assertThat(watcher.watch.isArmed()).as("armed").isFalse();
            assertOnePermit(permits, watcher);
        });
    }

    @Test
    void armingAgainstSignalAndDisarm() {
        Rig.exploreObjects((rig, group) -> {
            Watcher watcher = new Watcher(group);
            Permits permits = Permits.of(0, 1);
            AtomicBoolean disarmed = new AtomicBoolean();
            settle();
            race(() -> watcher.watch.arm(permits, TIMEOUT), permits::release, () -> {
                dawdle();
                disarmed.set(watcher.watch.disarm());
            });
            rig.pass(TIMEOUT);
            assertThat(watcher.wakeups).as("callbacks").hasSize(disarmed.get() ? 0 : 1);
            assertThat(watcher.count(permits, TIMED_OUT)).as("time-outs").isZero();
            assertOnePermit(permits, watcher);
        });
    }

    @Test
    void reArmingOnAnotherTargetAgainstSignalAndTimeOut() {
        Rig.exploreObjects((rig, group) -> {
            Watcher watcher = new Watcher(group);
            Permits old = Permits.of(0, 1);
            Permits next = Permits.of(0, 1);
            watcher.watch.arm(old, TIMEOUT);
            settle();
            rig.clock.advance(TIMEOUT);
            dawdle();
            race(old::release, () -> watcher.watch.arm(next));
            rig.pass(TIMEOUT);
            assertThat(watcher.wakeups).as("callbacks of the old wait").hasSizeLessThan(2);
            assertThat(watcher.watch.isArmed()).as("armed").isTrue();
            assertOnePermit(old, watcher);

            watcher.wakeups.clear();
            next.release();
            settle();
            assertThat(watcher.wakeups).as("callbacks of the new wait").hasSize(1);
            assertThat(watcher.count(next, SIGNALLED)).as("its signals").isOne();
        });
    }

    /** The watch reuses its wait for this, with the old time-out still in the wheel. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void reArmingByTheCallbackAgainstSignalsAndTheOldTimeOut(int signals) {
        Rig.exploreObjects((rig, group) -> {
            List<Wakeup.Cause> causes = new ArrayList<>();
            Permits permits = Permits.of(0, signals);
            Watch watch = Watch.in(group, wakeup -> {
                causes.add(wakeup.cause());
                if (causes.size() == 1) {
                    wakeup.watch().arm(permits, TIMEOUT);
                }
            });
            watch.arm(permits, TIMEOUT);
            settle();
            rig.clock.advance(TIMEOUT);
            for (int sent = 0; sent < signals; sent++) {
                permits.release();
                dawdle();
            }
            rig.pass(TIMEOUT.minusNanos(1));
            assertThat(causes.lastIndexOf(TIMED_OUT))
                    .as("place of an early time-out")
                    .isLessThan(1);
            rig.pass(ofNanos(1));
            assertThat(causes).as("callbacks").hasSize(2);
            assertThat(permits.available() + Collections.frequency(causes, SIGNALLED))
                    .as("permits left or reported")
                    .isEqualTo(signals);
            assertThat(permits.available() > 0 && causes.get(1) == TIMED_OUT)
                    .as("timed out beside a permit")
                    .isFalse();
        });
    }

    @Test
    void discardAgainstSignalAndStartHandsThePermitToTheNextWatch() {
        Rig.exploreObjects((rig, group) -> {
            Watcher first = new Watcher(group);
            Watcher second = new Watcher(group);
            Permits permits = Permits.of(0, 1);
            first.watch.arm(permits);
            second.watch.arm(permits, TIMEOUT);
            settle();
            AtomicLong discarded = new AtomicLong();
            race(permits::release, () -> rig.clock.advance(TIMEOUT), () -> {
                dawdle();
                discarded.set(first.watch.discardPending());
            });
            settle();
            assertThat(first.wakeups.size() + discarded.get())
                    .as("callbacks run or discarded")
                    .isOne();
            assertThat(second.wakeups).as("callbacks of the next watch").hasSize(1);
            assertOnePermit(permits, first, second);
        });
    }

    private static void assertOnePermit(Permits permits, Watcher... watchers) {
        long found = permits.available();
        for (Watcher watcher : watchers) {
            found += watcher.count(permits, SIGNALLED);
        }
        assertThat(found).as("permits left or reported").isOne();
    }

    private static final class Watcher {
        final List<Wakeup> wakeups = new ArrayList<>();
        final Watch watch;

        Watcher(Group group) {
            watch = Watch.in(group, wakeups::add);
        }

        long count(Permits permits, Wakeup.Cause cause) {
            return wakeups.stream()
                    .filter(wakeup -> wakeup.waitable().equals(permits) && wakeup.cause() == cause)
                    .count();
        }
    }
}
