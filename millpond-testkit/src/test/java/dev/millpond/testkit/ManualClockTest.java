package dev.millpond.testkit;

import static dev.millpond.support.Tasks.NOTHING;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.Group;
import dev.millpond.Job;
import dev.millpond.Pool;
import dev.millpond.PoolBuilder;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeoutException;
import java.util.stream.LongStream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;

/** What an advance runs, and when. */
class ManualClockTest extends ClockFixture {
    @RepeatedTest(20)
    void retriesThatSetOneAnotherRunInOrderAtTheirOwnTimes() {
        retryAfter(own(clock.newPool()), ofMinutes(1));

        clock.advance(ofMinutes(7));

        assertThat(events).containsExactly("retry at PT1M", "retry at PT3M", "retry at PT7M");
    }

    private void retryAfter(Group group, Duration delay) {
        group.postAfter(delay, () -> {
            note("retry").run();
            retryAfter(group, delay.multipliedBy(2));
        });
    }

    @InEveryVenue
    void everyKindOfTimerRunsAtItsTime(Venue venue) {
        Group group = open(venue);
        group.schedule(note("schedule"), 1, MINUTES);
        group.postAfter(ofMinutes(2), note("postAfter"));
        group.task(note("after")).after(ofMinutes(3)).submit();
        group.scheduleAtFixedRate(note("rate"), 4, 10, MINUTES);
        group.scheduleWithFixedDelay(note("delay"), 5, 10, MINUTES);
        group.postEvery(ofMinutes(8), note("every"));

        clock.advance(ofMinutes(17));

        assertThat(events)
                .containsExactly(
                        "schedule at PT1M",
                        "postAfter at PT2M",
                        "after at PT3M",
                        "rate at PT4M",
                        "delay at PT5M",
                        "every at PT8M",
                        "rate at PT14M",
                        "delay at PT15M",
                        "every at PT16M");
    }

    @InEveryVenue
    void aTimerDoesNotRunANanosecondEarly(Venue venue) {
        Job<?> job = open(venue).schedule(NOTHING, 1, HOURS);

        clock.advance(ofHours(1).minus(NANOSECOND));
        assertThat(job.getDelay(NANOSECONDS)).isEqualTo(1);
        assertThat(job.isDone()).isFalse();
        clock.advance(NANOSECOND);

        assertThat(job.isDone()).isTrue();
    }

    @InEveryVenue
    void aWeekOfMinutesGivesEachTickItsTime(Venue venue) {
        List<Duration> ticks = new ArrayList<>();
        open(venue).postEvery(ofMinutes(1), () -> ticks.add(clock.elapsed()));

        clock.advance(ofDays(7));

        assertThat(ticks)
                .isEqualTo(LongStream.rangeClosed(1, 7 * 24 * 60)
                        .mapToObj(Duration::ofMinutes)
                        .toList());
    }

    @InEverySerialVenue
    void timersOfAllMagnitudesRunByDeadlineAndThenAsTheyWereSet(Venue venue) {
        record Run(int number, Duration time) {}
        Group group = open(venue);
        Random random = new Random(1);
        List<Run> planned = new ArrayList<>();
        List<Run> ran = new ArrayList<>();
        for (int i = 0; i < 2_000; i++) {
            Run run = new Run(i, Duration.ofNanos((1L + random.nextInt(20)) << random.nextInt(45)));
            planned.add(run);
            group.postAfter(run.time(), () -> ran.add(new Run(run.number(), clock.elapsed())));
        }

        clock.advance(ofDays(7));

        planned.sort(Comparator.comparing(Run::time));
        assertThat(ran).isEqualTo(planned);
    }

    @Test
    void poolsShareTheClockAndTheOlderGoesFirst() {
        Pool older = own(clock.newPool());
        Pool newer = own(clock.newPool());
        newer.postAfter(ofMinutes(1), note("newer"));
        older.postAfter(ofMinutes(1), note("older"));
        newer.postAfter(ofMinutes(2), () -> older.execute(() -> newer.postAfter(ofMinutes(1), note("relayed"))));
        older.postAfter(ofMinutes(4), note("older"));

        clock.advance(ofMinutes(5));

        assertThat(events).containsExactly("older at PT1M", "newer at PT1M", "relayed at PT3M", "older at PT4M");
    }

    @Test
    void aPausedGroupHoldsUpOnlyItsOwnTimers() {
        Pool pool = own(clock.newPool());
        Group paused = pool.group("paused").build();
        paused.pause();
        paused.postAfter(ofMinutes(1), note("paused"));
        pool.postAfter(ofMinutes(2), note("other"));

        clock.advance(ofMinutes(3));
        paused.resume();
        clock.runDue();

        assertThat(events).containsExactly("other at PT2M", "paused at PT3M");
    }

    @Test
    void aPoolThatIsShutDownRunsItsLastTimerAndEnds() throws InterruptedException {
        Pool pool = own(clock.newPool());
        pool.schedule(note("last"), 1, HOURS);
        pool.shutdown();

        clock.advance(ofDays(1));

        assertThat(events).containsExactly("last at PT1H");
        finish(pool);
    }

    @Test
    void anIdleWorkerRetiresByThisClock() {
        Pool pool = onClock(pond().keepAlive(ofHours(1)).threads(0, 1));
        pool.execute(NOTHING);

        clock.advance(ofMinutes(59));
        assertThat(pool.snapshot().workers()).isEqualTo(1);
        clock.advance(ofMinutes(1));

        assertThat(pool.snapshot().workers()).isZero();
    }

    @Test
    void realTimeDoesNotMoveTheClockAndCallersWaitInIt() {
        Job<?> job = own(clock.newPool()).schedule(NOTHING, 1, NANOSECONDS);

        assertThatThrownBy(() -> job.get(20, MILLISECONDS)).isInstanceOf(TimeoutException.class);
        assertThat(clock.elapsed()).isZero();
    }

    @Test
    void theBuilderStaysOnTheRealClock() throws Exception {
        PoolBuilder builder = pond();
        onClock(builder);

        assertThat(build(builder).schedule(() -> "ran", 1, MILLISECONDS).get()).isEqualTo("ran");
    }

    @Test
    void theDefaultPoolHasOneDaemonWorker() {
        Pool pool = own(clock.newPool());
        pool.execute(() -> events.add("daemon: " + Thread.currentThread().isDaemon()));
        pool.execute(gate()::hold);
        pool.execute(note("behind the gate"));

        clock.advance(ofHours(1));

        assertThat(events).containsExactly("daemon: true");
    }

    @Test
    void theInstantIsTheStartPlusTheElapsedTime() throws Exception {
        ManualClock eve = new ManualClock(Instant.parse("2030-12-31T23:00:00Z"));
        Job<LocalDate> date = own(eve.newPool()).schedule(() -> LocalDate.now(eve.withZone(ZoneOffset.UTC)), 1, HOURS);

        eve.advance(ofDays(2));

        assertThat(date.get()).isEqualTo("2031-01-01");
        assertThat(eve.instant()).isEqualTo("2031-01-02T23:00:00Z");
        assertThat(eve).hasToString("ManualClock[2031-01-02T23:00:00Z]");
        assertThat(clock.instant()).isEqualTo(Instant.EPOCH);
    }

    @InEveryVenue
    void aCallbackCannotAdvanceItsOwnClock(Venue venue) {
        Job<?> job = open(venue).submit(() -> clock.advance(ofMinutes(1)));

        assertThatThrownBy(job::get)
                .cause()
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("would wait for itself");
        assertThat(clock.elapsed()).isZero();
    }

    @Test
    void badArgumentsLeaveTheClockWhereItIs() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> clock.advance(NANOSECOND.negated()))
                .withMessageContaining("backwards");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> clock.advance(ChronoUnit.FOREVER.getDuration()))
                .withMessageContaining("292 years");
        assertThatNullPointerException().isThrownBy(() -> clock.advance(null)).withMessageContaining("duration");
        assertThatNullPointerException().isThrownBy(() -> clock.newPool(null)).withMessageContaining("builder");
        assertThat(clock.elapsed()).isZero();
    }
}
