package dev.millpond.internal.worker;

import java.util.function.Predicate;

/**
 * Spins before parking, but only while spinning has lately paid. A spin that ends quickly earns credit, and any other
 * uses it up. Without credit, spins are skipped, apart from a probe that grows ever rarer.
 *
 * <p>Threads may share one. Its fields then race, which can only cost or save a spin.
 */
final class Spinner {
    /** A park and an unpark cost about this much processor time, so a longer spin has lost. */
    private static final long PAYS_NANOS = 12_000;

    /** Long enough for a parked partner to wake: otherwise two threads that both park could never both spin again. */
    private static final long LONGEST_NANOS = 60_000;

    private static final long LEAD_NANOS = Long.getLong("lead", 2_000);
    private static final int MOST_CREDIT = 8;
    private static final int PROBE_CREDIT = 2;
    private static final int RAREST_PROBE = 512;

    private final boolean enabled;
    private int credit = PROBE_CREDIT;
    private int skips;
    private int probeGap = 1;

    Spinner(int processors) {
        this.enabled = processors > 1;
    }

    /**
     * Spins for at most {@code maxNanos}, and returns whether the condition came true.
     *
     * @param inStream whether the other thread is working through many tasks. Following right behind it would take each
     *     cache line from under it, so it is given a lead.
     */
    <T> boolean spinUntil(T subject, Predicate<? super T> condition, boolean inStream, long maxNanos) {
        if (!enabled) {
            return false;
        }
        if (skips > 0) {
            skips--;
            return false;
        }
        long limit = Math.min(maxNanos, LONGEST_NANOS);
        long start = System.nanoTime();
        long spent = 0;
        long lead = inStream ? Math.min(LEAD_NANOS, limit) : 0;
        boolean met;
        while (!(met = spent >= lead && condition.test(subject)) && spent < limit) {
            Thread.onSpinWait();
            spent = System.nanoTime() - start;
        }
        learn(met && spent < PAYS_NANOS);
        return met;
    }

    private void learn(boolean paid) {
        if (paid) {
            if (credit < MOST_CREDIT && ++credit == MOST_CREDIT) {
                probeGap = 1;
            }
        } else if (--credit <= 0) {
            credit = PROBE_CREDIT;
            probeGap = Math.min(2 * probeGap, RAREST_PROBE);
            skips = probeGap;
        }
    }
}
