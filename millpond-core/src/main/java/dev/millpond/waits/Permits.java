package dev.millpond.waits;

import dev.millpond.internal.check.Arguments;
import dev.millpond.internal.wait.Blocker;
import dev.millpond.internal.wait.Signals;
import java.time.Duration;

/**
 * A semaphore that watches and threads can wait for. Each wait takes one permit, in the order that they began. What a thread did
 * before {@link #release} <i>happens-before</i> the waits that this satisfies.
 */
public final class Permits extends Waitable {
    private final Signals signals;
    private final int maximum;

    private Permits(Signals signals, int maximum) {
        super(signals);
        this.signals = signals;
        this.maximum = maximum;
    }

    /**
     * Makes a semaphore.
     *
     * @param initial how many permits it starts with; from 0 to the maximum
     * @param maximum how many it may hold; at least 1
     * @return the semaphore
     */
    public static Permits of(int initial, int maximum) {
        Arguments.check(maximum >= 1, "maximum must be at least 1", maximum);
        Arguments.check(initial >= 0 && initial <= maximum, "initial must be from 0 to " + maximum, initial);
        return new Permits(Signals.permits(initial, maximum), maximum);
    }

    /**
     * Releases one permit.
     *
     * @throws IllegalStateException if it holds its maximum; nothing has then changed
     */
    public void release() {
        release(1);
    }

    /**
     * Releases permits, which satisfies up to that many waits. That queues callbacks, and never runs one.
     *
     * @param permits at least 1
     * @throws IllegalStateException if these and those that it holds are more than its maximum; nothing has then changed
     */
    public void release(int permits) {
        if (permits < 1) {
            throw new IllegalArgumentException("permits must be at least 1, but is " + permits);
        }
        if (!signals.release(permits)) {
            throw new IllegalStateException(
                    "Releasing " + permits + " would take the permits past their maximum of " + maximum);
        }
    }

    /**
     * Counts the permits.
     *
     * @return how many it holds. One that a discarded callback gives back is kept even beyond the maximum.
     */
    public int available() {
        return (int) Math.min(signals.count(), Integer.MAX_VALUE);
    }

    /**
     * Takes a permit if there is one.
     *
     * @return whether it did
     */
    public boolean tryAcquire() {
        return Blocker.poll(signals);
    }

    /**
     * Does {@link #acquire} for at most the given time.
     *
     * @param patience how long to wait
     * @return whether it took a permit
     * @throws InterruptedException if the caller is interrupted; it has then taken none
     */
    public boolean tryAcquire(Duration patience) throws InterruptedException {
        return Blocker.await(signals, Arguments.nanos("patience", patience));
    }

    /**
     * Blocks until it has taken a permit.
     *
     * @throws InterruptedException if the caller is interrupted; it has then taken none
     */
    public void acquire() throws InterruptedException {
        Blocker.await(signals, Long.MAX_VALUE);
    }
}
