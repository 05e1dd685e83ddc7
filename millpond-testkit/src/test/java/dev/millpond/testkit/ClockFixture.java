package dev.millpond.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.Group;
import dev.millpond.Pool;
import dev.millpond.PoolBuilder;
import dev.millpond.support.Failures;
import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;

/** Pools on a manual clock, and a record of what ran when. After an advance a test asserts at once, and never waits. */
abstract class ClockFixture extends Fixture {
    static final Duration LIMIT = Duration.ofSeconds(10);
    static final Duration NANOSECOND = Duration.ofNanos(1);

    final ManualClock clock = new ManualClock();
    final Failures failures = new Failures();
    final Queue<String> events = new ConcurrentLinkedQueue<>();

    /** Settings for a pool called "pond" that reports to {@link #failures}. */
    final PoolBuilder pond() {
        return Pool.builder().name("pond").errorHandler(failures);
    }

    final Pool onClock(PoolBuilder builder) {
        return own(clock.newPool(builder));
    }

    final Pool onClock(int maxThreads) {
        return onClock(pond().threads(0, maxThreads));
    }

    final Group open(Venue venue) {
        return open(venue, Venue.Rules.NONE);
    }

    final Group open(Venue venue, Venue.Rules rules) {
        return venue.open(pond(), rules, this::onClock);
    }

    /** Blocks as many tasks as can run at once in the venue, deaf to interrupts. */
    final Gate block(Venue venue, Group group) {
        Gate gate = gate();
        for (int i = 0; i < venue.width; i++) {
            group.execute(gate::holdThroughInterrupts);
        }
        clock.runDue();
        assertThat(gate.arrivals()).isEqualTo(venue.width);
        return gate;
    }

    final void release(Gate gate) {
        gate.open();
        clock.runDue();
    }

    /** A task that adds to {@link #events} its name and the time, as in "tick at PT1M". */
    final Runnable note(String name) {
        return () -> events.add(name + " at " + clock.elapsed());
    }

    /** Moves the clock on, and checks that the job times out at the very end of that. */
    final void assertTimesOutAfter(Duration time, Future<?> job) {
        clock.advance(time.minus(NANOSECOND));
        assertThat(job).as("a nanosecond early").isNotDone();
        clock.advance(NANOSECOND);
        assertTimedOut(job);
    }

    static void assertTimedOut(Future<?> job) {
        assertThat(job).isDone().isNotCancelled();
        assertThatThrownBy(job::get).isInstanceOf(ExecutionException.class).hasCauseInstanceOf(TimeoutException.class);
    }
}
