package dev.millpond.testkit;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.Group;
import dev.millpond.Job;
import dev.millpond.support.Failures.Failure;
import dev.millpond.support.Gate;

/** A series made with {@code every} or {@code postEvery}. */
class EveryTest extends ClockFixture {
    @InEveryVenue
    void theFirstRunComesAfterOnePeriod(Venue venue) {
        open(venue).task(note("tick")).every(ofMinutes(2)).submit();

        clock.advance(ofMinutes(5));

        assertThat(events).containsExactly("tick at PT2M", "tick at PT4M");
    }

    @InEveryVenue
    void aFirstDelaySetsThePhase(Venue venue) {
        open(venue).task(note("tick")).after(ofSeconds(5)).every(ofMinutes(1)).post();

        clock.advance(ofMinutes(3));

        assertThat(events).containsExactly("tick at PT5S", "tick at PT1M5S", "tick at PT2M5S");
    }

    @InEveryVenue
    void ticksMissedInTheQueueMergeAndThePhaseHolds(Venue venue) {
        Group group = open(venue);
        Gate gate = block(venue, group);
        group.postEvery(ofMinutes(1), note("tick"));

        clock.advance(ofSeconds(210));
        release(gate);
        clock.advance(ofMinutes(2));

        assertThat(events).containsExactly("tick at PT3M30S", "tick at PT4M", "tick at PT5M");
    }

    @InEveryVenue
    void ticksMissedInAPauseMergeAndThePhaseHolds(Venue venue) {
        Group group = open(venue);
        group.postEvery(ofMinutes(1), note("tick"));
        group.pause();

        clock.advance(ofSeconds(210));
        group.resume();
        clock.advance(ofMinutes(2));

        assertThat(events).containsExactly("tick at PT3M30S", "tick at PT4M", "tick at PT5M");
    }

    @InEveryVenue
    void aLongRunIsNeitherOverlappedNorFollowedByABurst(Venue venue) {
        Gate gate = gate();
        open(venue).postEvery(ofMinutes(1), () -> {
            note("tick").run();
            gate.hold();
        });

        clock.advance(ofSeconds(270));
        release(gate);
        clock.advance(ofMinutes(2));

        assertThat(events).containsExactly("tick at PT1M", "tick at PT4M30S", "tick at PT5M", "tick at PT6M");
    }

    @InEveryVenue
    void aThrowIsReportedAndTheSeriesGoesOn(Venue venue) {
        RuntimeException thrown = new IllegalStateException();
        Runnable failing = () -> {
            note("tick").run();
            throw thrown;
        };
        Job<?> series =
                open(venue).task(failing).name("poll").every(ofMinutes(1)).submit();

        clock.advance(ofMinutes(3));

        assertThat(events).containsExactly("tick at PT1M", "tick at PT2M", "tick at PT3M");
        assertThat(failures.reported()).map(Failure::cause).containsExactly(thrown, thrown, thrown);
        assertThat(failures.reported()).map(Failure::task).allMatch(name -> name.contains("poll"));
        assertThat(series.isDone()).isFalse();
    }
}
