package dev.millpond.waits;

import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.waits.Wakeup.Cause.SIGNALLED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.millpond.Group;
import dev.millpond.Pool;
import dev.millpond.support.Caller;
import dev.millpond.support.Gate;
import dev.millpond.support.Step;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A callback that is discarded gives back what was taken for it. */
class GiveBackTest extends WatchFixture {
    enum Discard {
        WATCHS_PENDING,
        WATCHS_CLOSE,
        GROUPS_PENDING,
        GROUPS_CLOSE,
        GROUPS_GRACE,
        GROUPS_SHUTDOWN_NOW,
        POOLS_PENDING,
        POOLS_CLOSE,
        POOLS_GRACE,
        POOLS_SHUTDOWN_NOW
    }

    /** Keeps callbacks pending even through a shutdown, which would end a pause. */
    private final Gate workers = occupy(pool, 2);

    private final Pool other = pool(0, 1);

    @ParameterizedTest
    @EnumSource(Discard.class)
    void everyWayOfDiscardingGivesAPermitBackOnce(Discard way) throws Exception {
        Permits permits = Permits.of(2, 5);
        Gate deaf = gate();
        Pool single = pool(1, 1);
        single.execute(deaf::holdThroughInterrupts);
        deaf.awaitArrivals(1);
        Group home = single.group("home").build();
        Watch taker = armed(home, permits, wakeups);
        taker.arm(permits, AMPLE);
        assertThat(permits.available()).isZero();

        Step discard = switch (way) {
            case WATCHS_PENDING -> taker::discardPending;
            case WATCHS_CLOSE -> taker::discardAndClose;
            case GROUPS_PENDING -> home::discardPending;
            case GROUPS_CLOSE -> home::discardAndClose;
            case GROUPS_GRACE -> () -> home.close(BRIEF);
            case GROUPS_SHUTDOWN_NOW -> home::shutdownNow;
            case POOLS_PENDING -> single::discardPending;
            case POOLS_CLOSE -> single::discardAndClose;
            case POOLS_GRACE -> () -> single.close(BRIEF);
            case POOLS_SHUTDOWN_NOW -> single::shutdownNow;
        };
        Caller<Discard> discarder = Caller.start(() -> {
            discard.run();
            return way;
        });

        eventually(() -> assertThat(permits.available()).isEqualTo(2));
        deaf.open();
        discarder.result();
        finish(single);
        assertThat(permits.available()).isEqualTo(2);
        assertThat(wakeups.causes()).isEmpty();
    }

    @ForEveryKind
    void theSignalIsThereForALaterWait(Kind kind) throws Exception {
        Signal signal = signal(kind);
        takeForPendingCallback(signal);

        assertThat(watch.discardPending()).isOne();

        listen(other, signal.waitable()).expect(SIGNALLED);
        assertNoMoreCallbacks();
    }

    @ParameterizedTest
    @EnumSource(names = {"AUTO_RESET", "PERMITS", "DIRECTORY"})
    void theSignalGoesToAWaitThatIsAlreadyArmed(Kind kind) throws Exception {
        Signal signal = signal(kind);
        takeForPendingCallback(signal);
        Watch next = armed(other, signal.waitable(), wakeups);
        assertThat(next.isArmed()).isTrue();

        watch.discardAndClose();

        assertThat(wakeups.expect(SIGNALLED).watch()).isSameAs(next);
    }

    @Test
    void aPermitGoesToAThreadThatIsBlocked() throws Exception {
        Permits permits = Permits.of(1, 1);
        watch.arm(permits);
        Caller<Boolean> thread = Caller.blockedIn(() -> permits.tryAcquire(AMPLE));

        watch.discardPending();

        assertThat(thread.result()).isTrue();
        assertThat(permits.available()).isZero();
    }

    @Test
    void aPermitDoesNotGoToAWatchThatTheSameCloseEnds() {
        Permits permits = Permits.of(1, 1);
        watch.arm(permits);
        armed(group, permits, wakeups);
        armed(group.group("child").build(), permits, wakeups);

        group.discardAndClose();

        assertThat(permits.available()).isOne();
    }

    @Test
    void aWatchThatIsArmedAgainTakesItsOwnPermitBack() throws Exception {
        Permits permits = Permits.of(1, 1);
        watch.arm(permits);
        watch.arm(permits);

        assertThat(watch.discardPending()).isOne();

        workers.open();
        wakeups.expect(SIGNALLED);
        assertNoMoreCallbacks();
        assertThat(permits.available()).isZero();
    }

    @Test
    void aPermitIsKeptEvenIfAReleaseHasFilledItsPlace() {
        Permits permits = Permits.of(1, 1);
        watch.arm(permits);
        permits.release();

        watch.discardPending();

        assertThat(permits.available()).isEqualTo(2);
        assertThatIllegalStateException().isThrownBy(permits::release);
    }

    @Test
    void aTimedOutCallbackHasNothingToGiveBack() {
        Permits permits = Permits.of(0, 1);
        watch.arm(permits, Duration.ZERO);

        assertThat(watch.discardPending()).isOne();

        assertThat(permits.available()).isZero();
    }

    @Test
    void aManualResetEventThatHasBeenResetIsNotSetAgain() {
        Event event = Event.manualReset(true);
        watch.arm(event);
        event.reset();

        assertThat(watch.discardPending()).isOne();

        assertThat(event.isSet()).isFalse();
    }

    @Test
    void aKeyComesBackWithItsEvents() throws Exception {
        WatchService service = service();
        Path file = directoryWatchedBy(service).resolve("order");
        takeForPendingCallback(new Signal(Waitable.of(service), () -> Files.createFile(file)));

        watch.discardPending();

        WatchKey key = listen(other, Waitable.of(service)).expect(SIGNALLED).key();
        assertThat(key.pollEvents()).map(event -> event.context().toString()).containsExactly("order");
    }

    @Test
    void theLastKeyOfADeletedDirectoryComesBackToo() throws Exception {
        WatchService service = service();
        Path directory = directoryWatchedBy(service);
        takeForPendingCallback(new Signal(Waitable.of(service), () -> Files.delete(directory)));

        watch.discardPending();

        WatchKey key = listen(other, Waitable.of(service)).expect(SIGNALLED).key();
        assertThat(key.watchable()).isEqualTo(directory);
        assertThat(key.isValid()).isFalse();
    }

    private void takeForPendingCallback(Signal signal) throws Exception {
        watch.arm(signal.waitable());
        signal.raise();
        eventually(() -> assertThat(watch.isArmed()).isFalse());
    }
}
