package dev.millpond.testkit;

import static dev.millpond.support.Eventually.awaitTermination;
import static dev.millpond.support.Eventually.eventually;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.Alarm;
import dev.millpond.CloseReport;
import dev.millpond.Group;
import dev.millpond.Job;
import dev.millpond.Pool;
import dev.millpond.Schedule;
import dev.millpond.TaskInfo;
import dev.millpond.support.Caller;
import dev.millpond.support.Gate;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Alarms that ring once. */
class AlarmTest extends ClockFixture {

    @InEveryVenue
    void anAlarmRingsOnceForEachArmingAtItsNanosecond(Venue venue) {
        Alarm alarm = open(venue).alarm(note("ring"));
        clock.advance(ofHours(1));
        for (int arming = 0; arming < 2; arming++) {
            assertThat(alarm.isArmed()).isFalse();
            alarm.arm(LIMIT);
            clock.advance(LIMIT.minus(NANOSECOND));
            assertThat(alarm.isArmed()).isTrue();
            clock.advance(NANOSECOND.plusSeconds(50));
        }
        assertThat(alarm.disarm()).isFalse();
        assertThat(events).containsExactly("ring at PT1H10S", "ring at PT1H1M10S");
    }

    @InEveryVenue
    void aTimeThatHasComeQueuesTheCallbackAtOnceButNotOnTheCaller(Venue venue) throws Exception {
        List<Thread> threads = new CopyOnWriteArrayList<>();
        Alarm alarm = open(venue).alarm(() -> threads.add(Thread.currentThread()));
        alarm.arm(ZERO);
        alarm.arm(ofSeconds(Long.MIN_VALUE));
        alarm.arm(clock.instant());
        alarm.arm(Instant.MIN);
        alarm.arm(Schedule.after(ofDays(-1)));
        alarm.arm(Schedule.at(clock.instant().minusSeconds(1)));
        assertThat(alarm.isArmed()).isFalse();
        alarm.drain();
        assertThat(threads).hasSize(6).doesNotContain(Thread.currentThread());
    }

    @Test
    void anyArmingReplacesAnyOther() {
        Alarm alarm = onClock(1).alarm(note("ring"));
        List<Function<Duration, Schedule>> once = List.of(
                Schedule::after,
                delay -> Schedule.at(clock.instant().plus(delay)),
                delay -> only(clock.instant().plus(delay)));
        List<Function<Duration, Schedule>> replaced = new ArrayList<>(once);
        replaced.add(Schedule::every);
        replaced.add(delay -> Schedule.every(delay).window(ofSeconds(2)).overlapping());
        replaced.add(delay -> Schedule.following(last -> last.plus(delay)));

        for (Function<Duration, Schedule> old : replaced) {
            for (Function<Duration, Schedule> current : once) {
                for (Duration oldDelay : List.of(ofSeconds(5), ofSeconds(15))) {
                    String expected = "ring at " + clock.elapsed().plus(LIMIT);
                    alarm.arm(old.apply(oldDelay));
                    alarm.arm(current.apply(LIMIT));
                    clock.advance(ofMinutes(1));
                    assertThat(events).containsExactly(expected);
                    assertThat(alarm.isArmed()).isFalse();
                    events.clear();
                }
            }
        }
    }

    @InEveryVenue
    void aCallbackFindsItsAlarmSpentAndMayArmItAgain(Venue venue) {
        Group group = open(venue);
        Runnable backOff = () -> {
            Alarm own = (Alarm) group.currentCallback().source().orElseThrow();
            note(own.isArmed() ? "armed" : "spent").run();
            own.arm(clock.elapsed());
        };
        group.alarm(backOff).arm(ofSeconds(1));
        clock.advance(LIMIT);
        assertThat(events).containsExactly("spent at PT1S", "spent at PT2S", "spent at PT4S", "spent at PT8S");
    }

    @InEveryVenue
    void disarmingAndClosingStopNewCallbacksButLeavePendingOnes(Venue venue) {
        Group group = open(venue);
        Alarm disarmed = group.alarm(note("disarmed"));
        Alarm closed = group.alarm(note("closed"));
        disarmed.arm(Schedule.every(LIMIT));
        closed.arm(Schedule.every(LIMIT));
        group.pause();
        clock.advance(LIMIT);

        assertThat(disarmed.disarm()).isTrue();
        assertThat(disarmed.disarm()).isFalse();
        closed.close();
        assertThat(List.of(disarmed, closed)).noneMatch(Alarm::isArmed);
        assertThat(closed.disarm()).isFalse();
        group.resume();
        clock.advance(ofHours(1));
        assertThat(events).containsExactlyInAnyOrder("disarmed at PT10S", "closed at PT10S");
    }

    @InEveryVenue
    void afterADisarmAndADiscardNothingRunsThoughTheAlarmWasDueBehindBusyThreads(Venue venue) throws Exception {
        Group group = open(venue);
        Gate gate = block(venue, group);
        Alarm alarm = group.alarm(note("ring"));
        alarm.arm(Schedule.every(LIMIT));
        clock.advance(ofMinutes(1));

        alarm.disarm();
        alarm.discardPending();
        assertThat(alarm.drain(ZERO)).isTrue();
        release(gate);
        clock.advance(ofHours(1));
        assertThat(events).isEmpty();
    }

    @InEveryVenue
    void drainsAndDiscardsLeaveAnAlarmToRingOnTime(Venue venue) throws Exception {
        Group group = open(venue);
        Alarm alarm = group.alarm(note("ring"));
        alarm.arm(LIMIT);
        assertThat(alarm.discardPending()).isZero();
        assertThat(group.discardPending()).isEmpty();
        alarm.drain();
        group.drain();
        clock.advance(LIMIT);
        assertThat(events).containsExactly("ring at PT10S");
    }

    @InEveryVenue
    void aSecondArmingsRunWaitsForTheFirst(Venue venue) {
        Gate gate = gate();
        Alarm alarm = open(venue).alarm(gate::hold);
        for (int arming = 0; arming < 3; arming++) {
            alarm.arm(LIMIT);
            clock.advance(LIMIT);
        }
        assertThat(gate.arrivals()).isOne();
        release(gate);
        assertThat(gate.arrivals()).isGreaterThan(1);
    }

    @InEverySerialVenue
    void alarmsAndScheduledTasksRunInDueOrderAndEqualsInArmingOrder(Venue venue) {
        List<Integer> ran = new CopyOnWriteArrayList<>();
        List<Integer> expected = armMixture(open(venue), ran);
        clock.advance(LIMIT);
        assertThat(ran).isEqualTo(expected);
    }

    @InEverySerialVenue
    void afterAStallEachRunsOnceAndInThatOrder(Venue venue) {
        Group group = open(venue);
        Gate gate = block(venue, group);
        List<Integer> ran = new CopyOnWriteArrayList<>();
        List<Integer> expected = armMixture(group, ran);
        clock.advance(ofHours(1));
        release(gate);
        assertThat(ran).isEqualTo(expected);
    }

    @Test
    void hugeTimesNeverOverflowOrHoldBackANearAlarm() {
        Pool pool = onClock(1);
        Duration forever = ChronoUnit.FOREVER.getDuration();
        clock.advance(ofSeconds(1));
        pool.alarm(note("delay")).arm(forever);
        pool.alarm(note("instant")).arm(Instant.MAX);
        pool.alarm(note("window")).arm(Schedule.after(forever).window(forever));
        pool.alarm(note("near")).arm(Schedule.after(LIMIT).thenEvery(forever));
        clock.advance(ofMinutes(5));
        assertThat(events).containsExactly("near at PT11S");
    }

    @InEveryVenue
    void aBoundedCloseWaitsForTheRunningTaskButNotForAnAlarmOrADistantTask(Venue venue) throws Exception {
        Group group = open(venue);
        Alarm alarm = group.alarm(note("ring"));
        alarm.arm(Schedule.every(ofSeconds(1)));
        Runnable distant = note("distant");
        Job<?> job = group.schedule(distant, 12, HOURS);
        Gate gate = block(venue, group);

        Caller<CloseReport> closer = Caller.blockedIn(() -> group.close(ofHours(1)));
        eventually(() -> assertThat(job.isCancelled()).isTrue());
        gate.open();
        CloseReport report = closer.result();
        assertThat(report.discarded()).map(TaskInfo::task).containsExactly(distant);
        assertThat(report.closed()).containsExactly(alarm);
        assertThat(report.running()).isEmpty();
        assertThat(gate.interrupts()).isZero();
        assertThat(events).isEmpty();
    }

    @InEveryVenue
    void afterAShutdownADelayedTaskStillRunsButNoAlarmRings(Venue venue) throws Exception {
        Group group = open(venue);
        group.alarm(note("sooner")).arm(ofSeconds(1));
        group.alarm(note("later")).arm(clock.instant().plus(ofDays(1)));
        group.schedule(note("task"), 10, SECONDS);
        group.shutdown();
        clock.advance(LIMIT);
        awaitTermination(group);
        assertThat(events).containsExactly("task at PT10S");
    }

    /** Arms alarms and tasks with many equal delays, and returns their numbers in the order in which they are due. */
    private static List<Integer> armMixture(Group group, List<Integer> ran) {
        var random = new SplittableRandom(1);
        int[] seconds = random.ints(60, 1, 8).toArray();
        for (int i = 0; i < seconds.length; i++) {
            int number = i;
            Runnable record = () -> ran.add(number);
            if (random.nextBoolean()) {
                group.alarm(record).arm(ofSeconds(seconds[i]));
            } else {
                group.schedule(record, seconds[i], SECONDS);
            }
        }
        return IntStream.range(0, seconds.length)
                .boxed()
                .sorted(Comparator.comparingInt(number -> seconds[number]))
                .toList();
    }

    private static Schedule only(Instant time) {
        return Schedule.following(last -> last.isBefore(time) ? time : null);
    }
}
