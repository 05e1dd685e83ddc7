package dev.millpond.waits;

import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.waits.Wakeup.Cause.SIGNALLED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.millpond.Group;
import dev.millpond.support.Caller;
import dev.millpond.support.Gate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** Draining and closing one watch. */
class WatchDrainTest extends WatchFixture {
    private final Gate gate = gate();

    @Test
    void aDrainWaitsForRunningAndPendingCallbacksAndLeavesTheWatchUsable() throws Exception {
        int[] runs = {0};
        Watch counting = armed(group, alreadySet(), wakeup -> {
            gate.hold();
            runs[0]++;
        });
        gate.awaitArrivals(1);
        counting.arm(alreadySet());
        Caller<Integer> drainer = Caller.blockedIn(() -> {
            counting.drain();
            return runs[0];
        });

        gate.open();

        assertThat(drainer.result()).isEqualTo(2);
        counting.arm(alreadySet());
        counting.drain();
        assertThat(runs[0]).isEqualTo(3);
    }

    @Test
    void aTimedDrainSaysWhetherItFinishedAndWaitsForNoOtherWatch() throws Exception {
        Watch held = heldAt(gate, group);
        watch.arm(alreadySet());

        assertThat(watch.drain(AMPLE)).isTrue();
        assertThat(wakeups.causes()).containsExactly(SIGNALLED);
        assertThat(held.drain(BRIEF)).isFalse();
    }

    @Test
    void aDrainCanBeInterrupted() {
        Watch held = heldAt(gate, group);
        Caller<Boolean> drainer = Caller.blockedIn(() -> held.drain(AMPLE));

        drainer.interrupt();

        assertThat(drainer.failure()).isInstanceOf(InterruptedException.class);
    }

    @ForEveryKind
    void everyDrainIgnoresAnArmedWatchAndLeavesItArmed(Kind kind) throws Exception {
        Signal signal = signal(kind);
        watch.arm(signal.waitable(), AMPLE);

        assertThat(watch.discardPending()).isZero();
        watch.drain();
        for (Group above : List.of(group, pool)) {
            assertThat(above.discardPending()).isEmpty();
            above.drain();
        }

        signal.raise();
        wakeups.expect(SIGNALLED);
    }

    @Test
    void drainsOfTheGroupAndThePoolWaitForAWatchsCallback() throws Exception {
        heldAt(gate, group);

        assertThat(group.drain(BRIEF)).isFalse();
        assertThat(pool.drain(BRIEF)).isFalse();
        gate.open();
        assertThat(pool.drain(AMPLE)).isTrue();
    }

    @Test
    void discardingDropsThePendingCallbacksAndLeavesTheRunningOneAndTheArming() throws Exception {
        Watch held = heldAt(gate, group);
        held.arm(alreadySet());
        held.arm(neverSet(), Duration.ZERO);
        Event later = Event.autoReset(false);
        held.arm(later);

        assertThat(held.discardPending()).isEqualTo(2);
        gate.open();
        held.drain();
        assertThat(gate.arrivals()).isOne();
        assertThat(gate.interrupts()).isZero();

        later.set();
        gate.awaitArrivals(2);
    }

    @Test
    void aCallbackThatWouldWaitForItselfIsRefusedAndNothingChanges() throws Exception {
        List<Throwable> thrown = new CopyOnWriteArrayList<>();
        Watch impatient = armed(group, alreadySet(), wakeup -> {
            Watch self = wakeup.watch();
            self.arm(neverSet());
            Stream.<ThrowingCallable>of(
                            self::drain, () -> self.drain(AMPLE), self::discardAndClose, group::drain, group::close)
                    .forEach(wait -> thrown.add(catchThrowable(wait)));
        });

        impatient.drain();

        assertThat(thrown)
                .hasSize(5)
                .hasOnlyElementsOfType(IllegalStateException.class)
                .doesNotContainNull();
        assertThat(impatient.isClosed()).isFalse();
        assertThat(impatient.isArmed()).isTrue();
    }

    @Test
    void aCallbackThatHasDisassociatedMayStopItsOwnWatch() throws Exception {
        List<Throwable> thrown = new CopyOnWriteArrayList<>();
        Watch stopping = armed(group, alreadySet(), wakeup -> {
            group.currentCallback().disassociate();
            thrown.add(catchThrowable(wakeup.watch()::discardAndClose));
        });

        group.drain();

        assertThat(thrown).singleElement().isNull();
        assertThat(stopping.isClosed()).isTrue();
    }

    @Test
    void closingDoesNotWaitAndLetsRunningAndPendingCallbacksFinish() throws Exception {
        Watch held = heldAt(gate, group);
        held.arm(alreadySet());
        held.arm(neverSet());

        held.close();
        held.close();

        assertThat(held.isClosed()).isTrue();
        assertThat(held.isArmed()).isFalse();
        gate.open();
        held.drain();
        assertThat(gate.arrivals()).isEqualTo(2);
        assertThat(gate.interrupts()).isZero();
    }

    @Test
    void aCallbackMayCloseItsOwnWatch() throws Exception {
        Watch once = armed(group, alreadySet(), wakeup -> wakeup.watch().close());

        once.drain();

        assertThat(once.isClosed()).isTrue();
    }

    @Test
    void aClosedWatchRefusesEveryArmingAndTakesNothing() {
        Permits permits = Permits.of(1, 1);
        watch.setName("inbox");
        watch.close();

        assertThatIllegalStateException()
                .isThrownBy(() -> watch.arm(permits))
                .withMessageContainingAll("inbox", "closed");
        assertThatIllegalStateException().isThrownBy(() -> watch.arm(permits, Duration.ZERO));
        assertThatIllegalStateException().isThrownBy(() -> watch.arm(permits, Instant.MAX));
        assertThat(watch.disarm()).isFalse();
        assertThat(permits.available()).isOne();
    }

    @Test
    void oneCallStopsAWatchThatArmsItselfAndWaitsUntilItsBufferIsFree() throws Exception {
        Permits permits = Permits.of(2, 2);
        var inUse = new AtomicBoolean();
        Watch looping = armed(group, permits, wakeup -> {
            inUse.set(true);
            gate.hold();
            wakeup.watch().arm(permits);
            inUse.set(false);
        });
        gate.awaitArrivals(1);
        Caller<Boolean> stopper = Caller.start(() -> {
            looping.discardAndClose();
            return inUse.get();
        });
        eventually(() -> assertThat(looping.isClosed()).isTrue());

        gate.open();

        assertThat(stopper.result()).as("the buffer is in use").isFalse();
        assertThatIllegalStateException().isThrownBy(() -> looping.arm(permits));
        finish(pool);
        assertThat(gate.arrivals()).isOne();
        assertThat(gate.interrupts()).isZero();
        assertThat(permits.available()).isOne();
    }

    @Test
    void anInterruptedStopLeavesTheWatchClosed() {
        Watch held = heldAt(gate, group);
        Caller<Boolean> stopper = Caller.blockedIn(() -> {
            held.discardAndClose();
            return true;
        });

        stopper.interrupt();

        assertThat(stopper.failure()).isInstanceOf(InterruptedException.class);
        assertThat(held.isClosed()).isTrue();
        assertThat(gate.interrupts()).isZero();
    }
}
