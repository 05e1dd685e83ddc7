package dev.millpond.waits;

import static dev.millpond.waits.Wakeup.Cause.SIGNALLED;
import static dev.millpond.waits.Wakeup.Cause.TIMED_OUT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.Callback;
import dev.millpond.ContextHook;
import dev.millpond.Pool;
import dev.millpond.support.Caller;
import dev.millpond.support.Failures;
import dev.millpond.support.Step;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** What a watch's callback knows of the threads that armed and signalled it. */
class WatchContextTest extends WatchFixture {
    private static final InheritableThreadLocal<String> USER = new InheritableThreadLocal<>();

    private final List<String> seen = new CopyOnWriteArrayList<>();

    @ForEveryKind
    void aCallbackInheritsNothingFromThoseWhoArmedAndSignalledIt(Kind kind) throws Exception {
        Signal signal = signal(kind);

        as("armer", () -> armed(group, signal.waitable(), this::noteUser));
        as("signaller", signal::raise);

        wakeups.expect(SIGNALLED);
        assertThat(seen).singleElement().isNull();
    }

    @Test
    void aHookCarriesTheContextOfEachArmingIntoItsCallbackAndClearsItAfterwards() throws Exception {
        Pool single = pool(1, 1);
        Watch noting = Watch.in(
                single.group("traced").context(WatchContextTest::captureUser).build(), this::noteUser);
        Event event = Event.autoReset(false);

        as("replaced", () -> noting.arm(event));
        as("first", () -> noting.arm(event));
        as("signaller", event::set);
        as("second", () -> noting.arm(event, BRIEF));

        wakeups.expect(SIGNALLED);
        wakeups.expect(TIMED_OUT);
        assertThat(seen).containsExactly("first", "second");
        assertThat(single.submit(USER::get).get()).isNull();
    }

    @Test
    void aHookThatCannotCaptureFailsTheArmingAndLeavesTheEarlierOne() {
        var broken = new AtomicBoolean();
        ContextHook hook = () -> {
            if (broken.get()) {
                throw new UnsupportedOperationException("no context");
            }
            return captureUser();
        };
        Watch traced = armed(pool.group("traced").context(hook).build(), neverSet(), IGNORE);
        Permits permits = Permits.of(1, 1);
        broken.set(true);

        assertThatThrownBy(() -> traced.arm(permits)).hasMessage("no context");

        assertThat(traced.isArmed()).isTrue();
        assertThat(permits.available()).isOne();
    }

    @Test
    void aCallbackWhoseContextCannotBeEnteredGivesItsPermitBack() throws Exception {
        var failures = new Failures();
        ContextHook hook = () -> () -> {
            throw new UnsupportedOperationException("no context");
        };
        Permits permits = Permits.of(1, 1);

        armed(pool.group("traced").context(hook).errorHandler(failures).build(), permits, wakeups)
                .drain();

        assertThat(failures.awaitOnly().cause()).hasMessage("no context");
        assertThat(wakeups.causes()).isEmpty();
        assertThat(permits.available()).isOne();
    }

    @Test
    void theCurrentCallbackNamesTheWatchAndItsGroup() throws Exception {
        List<Object> found = new CopyOnWriteArrayList<>();
        Watch asking = armed(group, alreadySet(), wakeup -> {
            Callback callback = pool.currentCallback();
            found.addAll(List.of(callback.group(), callback.source().orElseThrow()));
        });

        asking.drain();

        assertThat(found).containsExactly(group, asking);
    }

    private void noteUser(Wakeup wakeup) {
        seen.add(USER.get());
        wakeups.accept(wakeup);
    }

    private static ContextHook.Captured captureUser() {
        String captured = USER.get();
        return () -> {
            USER.set(captured);
            return USER::remove;
        };
    }

    private static void as(String user, Step step) throws Exception {
        Caller.start(() -> {
                    USER.set(user);
                    step.run();
                    return null;
                })
                .result();
    }
}
