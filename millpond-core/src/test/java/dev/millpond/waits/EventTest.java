package dev.millpond.waits;

import static dev.millpond.waits.Wakeup.Cause.SIGNALLED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Caller;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventTest extends WatchFixture {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anEventStartsAsItWasMade(boolean set) {
        for (Event event : List.of(Event.manualReset(set), Event.autoReset(set))) {
            assertThat(event.isSet()).isEqualTo(set);
            assertThat(event.poll()).isEqualTo(set);
        }
    }

    @Test
    void aManualResetEventSatisfiesPresentAndFutureWaitsUntilItIsReset() throws Exception {
        Event event = Event.manualReset(false);
        List<Wakeups> present = List.of(listen(group, event), listen(group, event));
        Caller<Boolean> thread = Caller.blockedIn(() -> event.await(AMPLE));

        event.set();
        for (Wakeups heard : present) {
            heard.expect(SIGNALLED);
        }
        assertThat(thread.result()).isTrue();
        listen(group, event).expect(SIGNALLED);
        event.await();
        assertThat(event.poll()).isTrue();
        assertThat(event.isSet()).isTrue();

        event.reset();
        watch.arm(event);
        assertThat(event.poll()).isFalse();
        assertNoMoreCallbacks();
    }

    @Test
    void aResetStraightAfterTheSetTakesNothingFromThoseWhoWaited() throws Exception {
        Event event = Event.manualReset(false);
        Caller<Boolean> thread = Caller.blockedIn(() -> event.await(AMPLE));
        watch.arm(event);
        group.pause();

        event.set();
        event.reset();
        group.resume();

        assertThat(thread.result()).isTrue();
        wakeups.expect(SIGNALLED);
    }

    @Test
    void anAutoResetEventSatisfiesOneWaitForEachSetInTheOrderThatTheyBegan() {
        Event event = Event.autoReset(false);
        List<Watch> watches =
                Stream.generate(() -> armed(group, event, IGNORE)).limit(3).toList();

        event.set();
        assertThat(watches).map(Watch::isArmed).containsExactly(false, true, true);
        event.set();
        assertThat(watches).map(Watch::isArmed).containsExactly(false, false, true);
        assertThat(event.isSet()).isFalse();
    }

    @Test
    void anAutoResetEventWithNoWaiterStaysSetAndMoreSetsAddNothing() throws Exception {
        Event event = Event.autoReset(false);
        event.set();
        event.set();
        assertThat(event.isSet()).isTrue();

        watch.arm(event);
        wakeups.expect(SIGNALLED);
        assertThat(event.poll()).isFalse();
    }

    @Test
    void pollingOrAwaitingResetsAnAutoResetEventAndLookingDoesNot() throws Exception {
        Event event = Event.autoReset(true);
        assertThat(List.of(event.isSet(), event.poll(), event.poll())).containsExactly(true, true, false);

        event.set();
        event.await();
        assertThat(event.isSet()).isFalse();
    }

    @Test
    void anAutoResetEventCanBeResetByHand() {
        Event event = Event.autoReset(true);
        event.reset();
        assertThat(event.poll()).isFalse();
    }
}
