package dev.millpond.internal.worker;

import java.util.function.Predicate;

/**
 * Spins before parking, but only while spinning has lately paid. It keeps a balance: a spin that spares a park earns what
 * the park would have cost, and every spin is charged its length. When the balance runs out, spins are skipped, apart
 * from a probe that grows ever rarer.
 *
 * <p>A virtual thread never spins. Threads may share one. Its fields then race, which can only cost or save a spin.
 */
public final class Spinner {
    /** About the processor time that a park and an unpark take, so also the longest spin that can pay. */
    private static final int PARK_NANOS = 20_000;

    /** Long enough for a parked partner to wake: otherwise two threads that both park could never both spin again. */
    private static final int PROBE_NANOS = 60_000;

    /** After this long the partner may well be waiting for this very processor. */
    private static final int YIELD_AFTER_NANOS = 6_000;

    private static final int LEAD_NANOS_PER_TASK = 12;
    private static final int LONGEST_LEAD_NANOS = 4_000;
    private static final int MOST_BALANCE = 10 * PARK_NANOS;
    private static final int RAREST_PROBE = 256;

    private final boolean enabled;
    private final int leastNanos;
    private int balance;
    private int skips;
    private int probeGap = 1;

    /** Makes a spinner that spins for {@code leastNanos} even when it has not been paying. */
    public Spinner(int processors, int leastNanos) {
        this.enabled = processors > 1;
        this.leastNanos = leastNanos;
    }

    /**
     * Spins for at most {@code maxNanos}, and returns whether the condition came true.
     *
     * @param stream about how many tasks in a row the other thread is working through. Following right behind it would take each
     *     cache line from under it, so it is given a lead.
     */
    @SuppressWarnings("ThreadPriorityCheck")
    public <T> boolean spinUntil(T subject, Predicate<? super T> condition, long stream, long maxNanos) {
        boolean skipping = skips > 0;
        long limit = Math.min(maxNanos, skipping ? leastNanos : balance > 0 ? PARK_NANOS : PROBE_NANOS);
        if (skipping) {
            skips--;
        }
        if (!enabled || limit <= 0 || VirtualThreads.isCurrent()) {
            return false;
        }
        long lead = Math.min(stream * LEAD_NANOS_PER_TASK, Math.min(LONGEST_LEAD_NANOS, limit));
        long start = System.nanoTime();
        long spent = 0;
        boolean met = false;
        while (!met && spent < limit) {
            if (spent < YIELD_AFTER_NANOS) {
                Thread.onSpinWait();
            } else {
                Thread.yield();
            }
            spent = System.nanoTime() - start;
            met = spent >= lead && condition.test(subject);
        }
        if (met || !skipping) {
            settle(met, (int) Math.min(spent, MOST_BALANCE));
        }
        return met;
    }

    private void settle(boolean met, int spent) {
        int updated = Math.min(balance + (met ? PARK_NANOS : 0) - spent, MOST_BALANCE);
        if (updated == balance && balance > 0) {
            return;
        }
        if (updated > 0 || (met && balance == 0)) {
            // A probe that succeeded late has woken the partner, and the next spin shows whether that was worth it.
            balance = Math.max(updated, 1);
            skips = 0;
            probeGap = updated == MOST_BALANCE ? 1 : probeGap;
        } else {
            balance = 0;
            probeGap = Math.min(2 * probeGap, RAREST_PROBE);
            skips = probeGap;
        }
    }
}
