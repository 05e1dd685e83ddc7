package dev.millpond.testkit;

import static java.time.Duration.ofMinutes;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.Group;
import dev.millpond.support.Caller;
import dev.millpond.support.Gate;

/** Where tasks run one at a time, timers run by deadline, however late they are. */
class LoopTimerTest extends ClockFixture {
    @InEverySerialVenue
    void lateTimersFromManyThreadsRunByDeadline(Venue venue) throws Exception {
        Group loop = open(venue);
        Gate gate = block(venue, loop);
        for (int minutes : new int[] {5, 2, 7, 1, 8, 3, 6, 4}) {
            Caller.start(() -> loop.postAfter(ofMinutes(minutes), () -> events.add("" + minutes)))
                    .result();
        }

        clock.advance(ofMinutes(9));
        assertThat(events).as("while another task runs").isEmpty();
        release(gate);

        assertThat(events).containsExactly("1", "2", "3", "4", "5", "6", "7", "8");
    }

    @InEverySerialVenue
    void equalDeadlinesFromManyThreadsRunAsTheyWereSet(Venue venue) throws Exception {
        Group loop = open(venue);
        for (String name : new String[] {"a", "b", "c", "d", "e"}) {
            Caller.start(() -> loop.postAfter(ofMinutes(1), () -> events.add(name)))
                    .result();
        }

        clock.advance(ofMinutes(1));

        assertThat(events).containsExactly("a", "b", "c", "d", "e");
    }

    @InEverySerialVenue
    void aFixedRateThatCatchesUpKeepsItsPlaceAmongOtherTimers(Venue venue) {
        Group loop = open(venue);
        Gate gate = block(venue, loop);
        loop.scheduleAtFixedRate(() -> events.add("rate"), 10, 10, MINUTES);
        loop.schedule(() -> events.add("25"), 25, MINUTES);
        loop.schedule(() -> events.add("35"), 35, MINUTES);
        loop.schedule(() -> events.add("55"), 55, MINUTES);

        clock.advance(ofMinutes(59));
        release(gate);

        assertThat(events).containsExactly("rate", "rate", "25", "rate", "35", "rate", "rate", "55");
    }

    @InEverySerialVenue
    void twoFixedRatesCatchUpByDeadline(Venue venue) {
        Group loop = open(venue);
        Gate gate = block(venue, loop);
        loop.scheduleAtFixedRate(() -> events.add("fast"), 2, 2, MINUTES);
        loop.scheduleAtFixedRate(() -> events.add("slow"), 1, 6, MINUTES);

        clock.advance(ofMinutes(9));
        release(gate);

        assertThat(events).containsExactly("slow", "fast", "fast", "fast", "slow", "fast");
    }
}
