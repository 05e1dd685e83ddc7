package dev.millpond.internal.worker;

import java.util.function.BooleanSupplier;

/**
 * Waits for some microseconds by yielding. Two threads that take strict turns tend to share one processor, where spinning only
 * holds up the other. On a busy machine a yield can cost a whole time slice, so after a few such it yields ever more rarely.
 */
final class Yielder {
    private static final long PATIENCE_NANOS = 100_000;

    /** A wait this long gave the processor to some other program. */
    private static final long LOST_NANOS = 1_000_000;

    private static final int MOST_SKIPS = 256;

    private int skips;
    private int nextSkips;

    /** Returns whether the condition came true. */
    @SuppressWarnings("ThreadPriorityCheck")
    boolean yieldUntil(BooleanSupplier condition) {
        if (skips > 0) {
            skips--;
            return false;
        }
        long start = System.nanoTime();
        long spent;
        boolean met;
        do {
            Thread.yield();
            met = condition.getAsBoolean();
            spent = System.nanoTime() - start;
        } while (!met && spent < PATIENCE_NANOS);
        if (spent < LOST_NANOS) {
            nextSkips = Math.max(0, nextSkips - 1);
        } else {
            skips = nextSkips;
            nextSkips = Math.min(2 * nextSkips + 8, MOST_SKIPS);
        }
        return met;
    }
}
