package dev.millpond;

import static dev.millpond.model.Threads.dawdle;
import static dev.millpond.model.Threads.race;
import static dev.millpond.model.Threads.settle;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

/** An armed timer is always watched: to the nanosecond by an idle worker, or else by the supervisor. */
class TimerHandOverCheck {
    /** Longer than the supervisor waits for a busy worker before it steps in. */
    private static final Duration GRACE = ofMillis(100);

    @Test
    void soonerTimerAgainstTheKeeperGoingToSleep() {
        Rig.explore(1, 1, (rig, pool) -> {
            Probe late = new Probe();
            Probe soon = new Probe();
            pool.schedule(late, 9, SECONDS);
            pool.submit(new Probe()).get();
            dawdle();
            pool.schedule(soon, 1, SECONDS);
            rig.pass(ofSeconds(1).minusNanos(1));
            assertThat(soon.runs()).as("starts before the deadline").isZero();
            rig.pass(ofNanos(1));
            rig.assertStarted(soon);
            assertThat(late.runs()).as("starts before the deadline").isZero();
        });
    }

    @Test
    void soonerTimerAgainstTheKeeperResettingItsAlarm() {
        Rig.explore(1, 1, (rig, pool) -> {
            settle();
            Job<?> cancelled = pool.schedule(new Probe(), 1, SECONDS);
            pool.schedule(new Probe(), 9, SECONDS);
            cancelled.cancel(false);
            settle();
            // The keeper wakes for the cancelled timer, finds nothing due, and goes back to sleep.
            rig.clock.advance(ofSeconds(1));
            dawdle();
            Probe soon = new Probe();
            pool.schedule(soon, 1, SECONDS);
            rig.pass(ofSeconds(1));
            rig.assertStarted(soon);
        });
    }

    @Test
    void armingAgainstTheKeeperLeavingForATask() {
        Rig.explore(1, 2, (rig, pool) -> {
            settle();
            Probe timer = new Probe();
            race(() -> pool.execute(rig.blocker()), () -> pool.schedule(timer, 1, SECONDS));
            rig.pass(ofSeconds(1).plus(GRACE));
            rig.assertStarted(timer);
        });
    }

    @Test
    void armingAgainstTheKeeperLeavingForABlockingCallback() {
        Rig.explore(2, 2, (rig, pool) -> {
            Probe blocking = rig.blocker();
            Probe timer = new Probe();
            pool.schedule(blocking, 1, SECONDS);
            settle();
            rig.clock.advance(ofSeconds(1));
            dawdle();
            pool.schedule(timer, 1, SECONDS);
            rig.pass(ofSeconds(1).plus(GRACE));
            rig.assertStarted(blocking, timer);
        });
    }

    @Test
    void timerDueTogetherWithABlockingOneGetsAnotherWorker() {
        Rig.explore(2, 2, (rig, pool) -> {
            Probe first = rig.blocker();
            Probe second = rig.blocker();
            settle();
            race(() -> pool.schedule(first, 1, SECONDS), () -> pool.schedule(second, 1, SECONDS));
            rig.pass(ofSeconds(1));
            rig.pass(GRACE);
            rig.assertStarted(first, second);
        });
    }

    @Test
    void soonerTimerAgainstTheSupervisorGoingToSleep() {
        Rig.explore(1, 2, (rig, pool) -> {
            pool.execute(rig.blocker());
            pool.schedule(new Probe(), 9, SECONDS);
            settle();
            Probe soon = new Probe();
            pool.schedule(new Probe(), 1, SECONDS).cancel(false);
            rig.clock.advance(ofSeconds(1).plus(GRACE));
            dawdle();
            pool.schedule(soon, 1, SECONDS);
            rig.pass(ofSeconds(1).plus(GRACE));
            rig.assertStarted(soon);
        });
    }

    @Test
    void armingAgainstTheLastWorkerAndTheSupervisorLeaving() {
        Rig.explore(0, 1, (rig, pool) -> {
            Job<?> last = pool.schedule(new Probe(), 1, DAYS);
            rig.pass(Rig.KEEP_ALIVE);
            last.cancel(false);
            dawdle();
            Probe timer = new Probe();
            pool.schedule(timer, 1, SECONDS);
            rig.pass(ofSeconds(1).plus(GRACE));
            rig.assertStarted(timer);
        });
    }

    @Test
    void cancellingTheLastTimerAgainstTheKeeperStayingForIt() {
        Rig.explore(0, 1, (rig, pool) -> {
            Job<?> last = pool.schedule(new Probe(), 1, DAYS);
            settle();
            rig.clock.advance(Rig.KEEP_ALIVE);
            last.cancel(false);
            settle();
            assertThat(pool.snapshot().workers()).as("workers left").isZero();
        });
    }

    @Test
    void periodicReArmingAgainstTimePassing() {
        Rig.explore(2, 2, (rig, pool) -> {
            Probe periodic = new Probe();
            pool.scheduleAtFixedRate(periodic, 1, 1, SECONDS);
            rig.clock.advance(ofSeconds(1));
            periodic.awaitStart();
            rig.clock.advance(ofSeconds(1));
            rig.pass(GRACE);
            assertThat(periodic.runs()).as("runs in two periods").isEqualTo(2);
        });
    }
}
