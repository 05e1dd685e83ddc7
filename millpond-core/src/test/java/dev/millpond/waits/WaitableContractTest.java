package dev.millpond.waits;

import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.waits.Wakeup.Cause.SIGNALLED;
import static dev.millpond.waits.Wakeup.Cause.TIMED_OUT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.millpond.Pool;
import dev.millpond.support.Threads;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** What holds for a watch whatever it waits for. A second watch shows that a signal has arrived, and has been left for others. */
class WaitableContractTest extends WatchFixture {
    @ForEveryKind
    void aSignalQueuesOneCallbackThatKnowsItsWatchAndWaitable(Kind kind) throws Exception {
        Signal signal = signal(kind);
        watch.arm(signal.waitable(), AMPLE);
        assertNoMoreCallbacks();
        assertThat(watch.isArmed()).isTrue();

        signal.raise();

        Wakeup wakeup = wakeups.expect(SIGNALLED);
        assertThat(wakeup.watch()).isSameAs(watch);
        assertThat(wakeup.waitable()).isSameAs(signal.waitable());
        assertThat(watch.isArmed()).isFalse();
        assertNoMoreCallbacks();
    }

    @ForEveryKind
    void aSignalFromBeforeTheArmingCountsAndStaysUnlessAWaitUsesItUp(Kind kind) throws Exception {
        Signal signal = signal(kind);
        signal.raise();

        watch.arm(signal.waitable());
        wakeups.expect(SIGNALLED);

        watch.arm(signal.waitable(), Duration.ZERO);
        wakeups.expect(kind.isUsedUp() ? TIMED_OUT : SIGNALLED);
    }

    @ForEveryKind
    void aWaitThatTimedOutTakesNoLaterSignal(Kind kind) throws Exception {
        Signal signal = signal(kind);
        for (Duration timeout : List.of(Duration.ZERO, BRIEF)) {
            watch.arm(signal.waitable(), timeout);
            wakeups.expect(TIMED_OUT);
        }

        assertSignalGoesToAnother(signal);
    }

    @ForEveryKind
    void aTimedOutWaitWhoseCallbackIsStillPendingTakesNoSignal(Kind kind) throws Exception {
        Signal signal = signal(kind);
        group.pause();
        watch.arm(signal.waitable(), BRIEF);
        eventually(() -> assertThat(watch.isArmed()).isFalse());

        signal.raise();
        listen(pool, signal.waitable()).expect(SIGNALLED);

        group.resume();
        wakeups.expect(TIMED_OUT);
        assertNoMoreCallbacks();
    }

    @ForEveryKind
    void aDisarmedWaitTakesNoSignal(Kind kind) throws Exception {
        Signal signal = signal(kind);
        watch.arm(signal.waitable());

        assertThat(watch.disarm()).isTrue();

        assertSignalGoesToAnother(signal);
    }

    @ForEveryKind
    void aClosedWatchTakesNoSignal(Kind kind) throws Exception {
        Signal signal = signal(kind);
        watch.arm(signal.waitable());

        watch.close();

        assertSignalGoesToAnother(signal);
    }

    @ForEveryKind
    void aReplacedWaitableNeitherTriggersTheWatchNorLosesItsSignal(Kind kind) throws Exception {
        Signal old = signal(kind);
        Signal replacement = signal(kind);
        watch.arm(old.waitable());

        watch.arm(replacement.waitable());

        assertSignalGoesToAnother(old);
        replacement.raise();
        assertThat(wakeups.expect(SIGNALLED).waitable()).isSameAs(replacement.waitable());
    }

    @ForEveryKind
    void armingAgainOnTheSameWaitableStillYieldsOneCallback(Kind kind) throws Exception {
        Signal signal = signal(kind);
        for (int i = 0; i < 20; i++) {
            watch.arm(signal.waitable());
        }

        signal.raise();

        wakeups.expect(SIGNALLED);
        assertNoMoreCallbacks();
    }

    @ForEveryKind
    void watchesOfSeveralPoolsShareAWaitable(Kind kind) throws Exception {
        Signal signal = signal(kind);
        Pool other = pool(0, 1);
        List<Watch> watches = Stream.of(pool, other, pool, other)
                .map(home -> armed(home, signal.waitable(), wakeups))
                .toList();

        signal.raise();

        int satisfied = kind.isUsedUp() ? 1 : watches.size();
        for (int i = 0; i < satisfied; i++) {
            wakeups.expect(SIGNALLED);
        }
        assertThat(watches).filteredOn(Watch::isArmed).hasSize(watches.size() - satisfied);
    }

    @ForEveryKind
    void theEndOfOnePoolLeavesAnothersWaitAlone(Kind kind) throws Exception {
        Signal signal = signal(kind);
        Pool first = pool(0, 1);
        Wakeups unheard = listen(first, signal.waitable());
        watch.arm(signal.waitable());

        finish(first);
        assertThat(Threads.of(first.name())).isEmpty();
        signal.raise();

        wakeups.expect(SIGNALLED);
        assertThat(unheard.causes()).isEmpty();
    }

    @ForEveryKind
    void onlyAWatchServiceYieldsAKey(Kind kind) throws Exception {
        Signal signal = signal(kind);
        watch.arm(signal.waitable(), Duration.ZERO);
        assertThatIllegalStateException().isThrownBy(wakeups.expect(TIMED_OUT)::key);

        watch.arm(signal.waitable());
        signal.raise();

        Wakeup wakeup = wakeups.expect(SIGNALLED);
        if (kind == Kind.DIRECTORY) {
            assertThat(wakeup.key().isValid()).isTrue();
        } else {
            assertThatIllegalStateException().isThrownBy(wakeup::key);
        }
    }

    private void assertSignalGoesToAnother(Signal signal) throws Exception {
        signal.raise();
        listen(pool, signal.waitable()).expect(SIGNALLED);
        assertNoMoreCallbacks();
    }
}
