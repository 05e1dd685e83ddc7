package dev.millpond.waits;

import static dev.millpond.support.Eventually.awaitCollected;
import static dev.millpond.support.Eventually.awaitTermination;
import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.waits.Wakeup.Cause.SIGNALLED;
import static dev.millpond.waits.Wakeup.Cause.TIMED_OUT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.CallbackSource;
import dev.millpond.Group;
import dev.millpond.Pool;
import dev.millpond.support.Eventually;
import java.io.IOException;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.WatchService;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What holds a watch, and what a watch holds. */
class WatchReleaseTest extends WatchFixture {
    private final List<Reference<?>> tracked = new ArrayList<>();
    private final List<Object> longLived = new ArrayList<>();

    @Test
    void neitherWaitableNorTimersNorGroupHoldAClosedWatchHoweverItsWaitEnded() throws Exception {
        // Keeps the timers and the selector in use, so that they cannot let go of the others just by ending.
        watch.arm(readable(pipe()), AMPLE.dividedBy(2));

        for (Kind kind : Kind.values()) {
            endWaitsEarly(keep(signal(kind)).waitable());
            endWaitBySignal(keep(signal(kind)));
        }

        assertAllReleased();
    }

    @Test
    void anOpenWatchDoesNotHoldTheWaitableOfAWaitThatHasEnded() throws Exception {
        watch.arm(track(alreadySet()), AMPLE);
        watch.arm(track(neverSet()), Duration.ZERO);
        watch.arm(track(neverSet()), AMPLE);
        watch.arm(track(neverSet()), Instant.now().plus(AMPLE));
        watch.disarm();
        watch.drain();
        wakeups.expect(SIGNALLED);
        wakeups.expect(TIMED_OUT);

        assertAllReleased();
    }

    @Test
    void aClosedServiceIsReleasedThoughAKeyWasGivenBackToIt() throws Exception {
        giveKeyBackAfterClosing(track(scratch().getFileSystem().newWatchService()));

        assertAllReleased();
    }

    @Test
    void anArmedWatchKeepsAForgottenGroupAlive() throws Exception {
        Event event = Event.autoReset(false);
        armed(forgottenGroup(), event, wakeups);
        awaitCollected(new WeakReference<>(new Object()));

        event.set();

        wakeups.expect(SIGNALLED);
        assertAllReleased();
    }

    @Test
    void thePoolsCloseFindsAForgottenWatchOnAForgottenEvent() {
        armed(forgottenGroup(), neverSet(), IGNORE).setName("forgotten");
        awaitCollected(new WeakReference<>(new Object()));

        assertThat(pool.close(AMPLE).closed()).map(CallbackSource::name).contains("forgotten");
    }

    @Test
    void aForgottenGroupIsCollectedWithAWatchThatIsNotArmed() {
        Event event = neverSet();
        Watch.in(forgottenGroup(), IGNORE);
        armed(forgottenGroup(), event, IGNORE).disarm();

        assertAllReleased();
        assertThat(event.isSet()).as("the event, which is still in use").isFalse();
    }

    private void endWaitsEarly(Waitable waitable) throws InterruptedException {
        var heard = new Wakeups();
        try (Watch ending = track(Watch.in(group, heard))) {
            ending.arm(waitable, BRIEF);
            heard.expect(TIMED_OUT);
            ending.arm(waitable, AMPLE);
            ending.arm(waitable, Instant.now().plus(AMPLE));
            ending.disarm();
            ending.arm(waitable, AMPLE);
        }
        try (Group closing = pool.group("closing").build()) {
            track(Watch.in(closing, IGNORE)).arm(waitable, AMPLE);
        }
    }

    private void endWaitBySignal(Signal signal) throws Exception {
        var heard = new Wakeups();
        try (Watch signalled = track(Watch.in(group, heard))) {
            signalled.arm(signal.waitable(), AMPLE);
            signal.raise();
            heard.expect(SIGNALLED);
        }
    }

    /** The pool is dropped too. It keeps its last thread, and from Java 21 a dead thread keeps what it ran. */
    private void giveKeyBackAfterClosing(WatchService service) throws IOException, InterruptedException {
        Pool home = Pool.create();
        longLived.add(home);
        try (service) {
            home.pause();
            Watch taker = armed(home, Waitable.of(service), IGNORE);
            Files.createFile(directoryWatchedBy(service).resolve("order"));
            eventually(() -> assertThat(taker.isArmed()).isFalse());
        } finally {
            home.discardAndClose();
            awaitTermination(home);
        }
    }

    /** Two levels down, so that the group in between must be held as well. */
    private Group forgottenGroup() {
        return track(track(group.group("forgotten").build()).group("below").build());
    }

    private Signal keep(Signal signal) {
        longLived.add(signal);
        return signal;
    }

    private <T> T track(T object) {
        tracked.add(new WeakReference<>(object));
        return object;
    }

    private void assertAllReleased() {
        tracked.forEach(Eventually::awaitCollected);
        assertThat(group.isShutdown()).isFalse();
    }
}
