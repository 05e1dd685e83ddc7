package dev.millpond.testkit;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.Alarm;
import dev.millpond.Group;
import dev.millpond.Schedule;
import dev.millpond.Snapshot;
import dev.millpond.Work;
import dev.millpond.support.Gate;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

/** A group's limit on running time covers its objects' callbacks, and its limit on waiting does not. */
class ObjectTimeLimitTest extends AlarmFixture {

    @InEveryVenue
    void anOverrunningCallbackIsInterruptedAndReportedAndCountsUntilItReturns(Venue venue) throws Exception {
        Group group = open(venue, Venue.Rules.maxRunTime(LIMIT));
        Gate gate = gate();
        Work work = group.work(gate::holdThroughInterrupts);
        work.setName("upload");
        work.submit();
        clock.advance(LIMIT.minus(NANOSECOND));
        assertThat(gate.interrupts()).isZero();

        clock.advance(NANOSECOND);
        gate.awaitInterrupts(1);
        assertThat(work.drain(ZERO)).isFalse();
        release(gate);
        assertThat(work.drain(ZERO)).isTrue();
        assertThat(failures.awaitOnly().task()).isEqualTo("upload");
        assertThat(failures.awaitOnly().cause()).isInstanceOf(TimeoutException.class);
        assertThat(group.snapshot())
                .extracting(Snapshot::accepted, Snapshot::expired, Snapshot::completed)
                .containsExactly(1L, 1L, 0L);
    }

    @InEveryVenue
    void eachRunOfAnAlarmHasTheWholeLimitAndTheAlarmCarriesOn(Venue venue) {
        Gate gate = gate();
        Alarm alarm = armed(open(venue, Venue.Rules.maxRunTime(LIMIT)), Schedule.every(ofMinutes(1)), () -> {
            gate.hold();
            note("interrupted").run();
        });
        clock.advance(ofSeconds(150));
        assertThat(events).containsExactly("interrupted at PT1M10S", "interrupted at PT2M10S");
        assertThat(alarm.isArmed()).isTrue();
    }

    @Test
    void aCallbackUnderALimitCanStillTellItsMissedTicksAndDisassociate() throws Exception {
        Group group = open(Venue.GROUP, Venue.Rules.maxRunTime(LIMIT));
        Gate gate = gate();
        Alarm alarm = ticking(group, Schedule.every(ofMinutes(1)), () -> {
            group.currentCallback().disassociate();
            gate.hold();
        });
        group.pause();
        clock.advance(ofMinutes(3));
        group.resume();
        clock.runDue();
        assertThat(events).containsExactly("2 missed at PT3M");
        assertThat(alarm.drain(ZERO)).isTrue();

        clock.advance(LIMIT);
        assertThat(gate.interrupts()).isOne();
    }

    @InEveryVenue
    void aPendingCallbackNeverExpires(Venue venue) {
        Group group = open(venue, new Venue.Rules(LIMIT, LIMIT));
        group.pause();
        group.work(note("work")).submit();
        group.alarm(note("alarm")).arm(ofSeconds(1));
        clock.advance(ofHours(1));
        group.resume();
        clock.runDue();
        assertThat(events).containsExactlyInAnyOrder("work at PT1H", "alarm at PT1H");
        assertThat(failures.reported()).isEmpty();
    }
}
