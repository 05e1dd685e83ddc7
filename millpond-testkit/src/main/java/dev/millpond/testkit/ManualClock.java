package dev.millpond.testkit;

import static java.util.Objects.requireNonNull;

import dev.millpond.Pool;
import dev.millpond.PoolBuilder;
import dev.millpond.internal.worker.Stepper;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.TimeUnit;

/**
 * A clock that stands still until a test advances it. Its pools are real ones, with real threads, whose delays, periods,
 * instants and time limits follow this clock. Waits by callers, such as {@code get} with a time-out, stay in real time.
 *
 * <pre>{@code
 * ManualClock clock = new ManualClock();
 * try (Pool pool = clock.newPool()) {
 *     Job<Duration> job = pool.schedule(clock::elapsed, 1, TimeUnit.HOURS);
 *     clock.advance(Duration.ofDays(1));
 *     assert job.get().equals(Duration.ofHours(1));
 * }
 * }</pre>
 *
 * <p>{@code close()} waits for delayed tasks, and so for this clock. End a pool that may still have some with {@code
 * discardAndClose()}.
 *
 * <p>It is safe for use by several threads, whose advances take turns.
 */
public final class ManualClock implements InstantSource {
    private final Stepper stepper = new Stepper(this::instant);

    /** What the wall clock read at the start, had it never been set since. */
    private volatile Instant start;

    /** Makes a clock that reads {@link Instant#EPOCH}. */
    public ManualClock() {
        this(Instant.EPOCH);
    }

    /**
     * Makes a clock that reads the given instant.
     *
     * @param start what {@link #instant} returns until the first advance
     */
    public ManualClock(Instant start) {
        this.start = requireNonNull(start, "start must not be null");
    }

    /**
     * Makes a pool on this clock that has one worker, and so runs its timers in the same order every time. The worker is a
     * daemon, so a pool that a failed test leaves open does not keep the JVM alive.
     *
     * @return the pool, ready for use
     */
    public Pool newPool() {
        return newPool(Pool.builder().threads(0, 1).daemon(true));
    }

    /**
     * Makes a pool on this clock. If it sizes itself, it adds workers for blocked ones during {@link #advance} and {@link
     * #runDue}, and not between them.
     *
     * @param builder the settings; it is not changed, and its own {@code build} still uses the real clock
     * @return the pool, ready for use
     */
    public Pool newPool(PoolBuilder builder) {
        return (Pool) stepper.build(requireNonNull(builder, "builder must not be null"));
    }

    /**
     * Moves the clock on, stopping at each time at which a timer or a time limit is due. It stays there until what fell
     * due, and all that this set off in the clock's pools, has ended or is blocked. So a callback reads its own due time,
     * unless it had to wait for a blocked one. At one instant, timers come before time limits, and older pools before newer.
     *
     * <p>A task that computes is waited for, however long it takes. One that waits for a lock, a latch, a sleep or a socket
     * is blocked, and time passes it by. What the callbacks that ended did <i>happens-before</i> the return.
     *
     * @param duration how far to move; zero or more
     * @throws IllegalArgumentException if it is negative, or would take {@link #elapsed} past about 292 years
     * @throws IllegalStateException if the caller is a callback of one of this clock's pools, or is interrupted. The
     *     interrupt stays set, and the clock stays where it had got to.
     */
    public void advance(Duration duration) {
        if (requireNonNull(duration, "duration must not be null").isNegative()) {
            throw new IllegalArgumentException("A clock cannot go backwards, but duration is " + duration);
        }
        if (stepper.isInCallback()) {
            throw new IllegalStateException(
                    "Thread '" + Thread.currentThread().getName() + "' belongs to a pool on this"
                            + " clock, and would wait for itself; advance the clock from the test's own thread");
        }
        try {
            if (!stepper.advance(TimeUnit.NANOSECONDS.convert(duration))) {
                throw new IllegalArgumentException("A clock ends after about 292 years, but " + elapsed()
                        + " has passed and duration is " + duration);
            }
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(
                    "Interrupted at " + elapsed() + "; the clock cannot move while a task is computing", interrupt);
        }
    }

    /**
     * Sets the wall clock, as an administrator or a machine's sleep would. No time passes, so delays and periods are not
     * affected. As on the real clock, a pool notices a jump within 20 seconds of {@link #advance}.
     *
     * @param instant what {@link #instant} is to return now
     */
    public void setInstant(Instant instant) {
        start = requireNonNull(instant, "instant must not be null").minus(elapsed());
    }

    /** Waits until all that can run now has ended or is blocked. It is {@link #advance} by zero. */
    public void runDue() {
        advance(Duration.ZERO);
    }

    /**
     * Returns how far the clock has been advanced. Any thread may ask, a callback too.
     *
     * @return the time since the start
     */
    public Duration elapsed() {
        return Duration.ofNanos(stepper.elapsed());
    }

    /** Reads the wall clock, which moves with {@link #advance} and {@link #setInstant}. {@link #withZone} makes a {@link java.time.Clock} of it. */
    @Override
    public Instant instant() {
        return start.plus(elapsed());
    }

    @Override
    public String toString() {
        return "ManualClock[" + instant() + "]";
    }
}
