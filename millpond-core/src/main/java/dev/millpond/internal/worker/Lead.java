package dev.millpond.internal.worker;

import java.util.function.ToLongFunction;

/**
 * When one thread gives a group's submitter a lead. A runner that keeps up with a stream of tiny tasks takes the group's lock
 * for every few of them, and each time takes its cache lines from under the submitter. A short pause lets a batch gather.
 *
 * <p>A pause pays if many tasks arrive during it. If it does not, the next is skipped, apart from a probe that grows ever rarer.
 */
public final class Lead {
    private static final int NANOS = 8_000;
    private static final int PAYING_ARRIVALS = 24;
    private static final int RAREST_PROBE = 2_048;

    private final boolean enabled;
    private int skips;
    private int probeGap;

    Lead(int processors) {
        this.enabled = processors > 1;
    }

    /** Returns whether to pause this time. If so, {@link #give} must follow. */
    public boolean isDue() {
        if (skips > 0) {
            skips--;
            return false;
        }
        return enabled;
    }

    /** Pauses, and learns from how far the count of arrivals moves meanwhile. */
    public <T> void give(T subject, ToLongFunction<T> arrivals) {
        long before = arrivals.applyAsLong(subject);
        long start = System.nanoTime();
        while (System.nanoTime() - start < NANOS) {
            Thread.onSpinWait();
        }
        if (arrivals.applyAsLong(subject) - before >= PAYING_ARRIVALS) {
            probeGap = 0;
        } else {
            skips = probeGap;
            probeGap = Math.min(2 * probeGap + 1, RAREST_PROBE);
        }
    }
}
