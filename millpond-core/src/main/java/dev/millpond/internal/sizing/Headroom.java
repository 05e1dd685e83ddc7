package dev.millpond.internal.sizing;

/**
 * How many workers the processors have room for. Tasks that only compute get one worker per processor. Where tasks also
 * block, a few more should be running than there are processors, or one would idle whenever several block at once.
 */
final class Headroom {
    /** The means reach back about this far. */
    private static final double MEMORY_NANOS = 8_000_000;

    /** Workers for other tasks, when long computations hold the processors. */
    static final int MOST_EXTRA = 2;

    private final int base;
    private double meanRunning;
    private double meanBlocked;
    private int lastBlocked;
    private int limit;

    Headroom(int base) {
        this.base = base;
        this.limit = base;
    }

    /** Takes a sample, and returns how many workers there is room for, apart from stuck ones. */
    int next(Sample sample) {
        // A computation may be caught waiting for a moment, so beside running workers blocking must be seen twice.
        int blocked = sample.running() == 0 ? sample.blocked() : Math.min(sample.blocked(), lastBlocked);
        lastBlocked = sample.blocked();
        double weight = Math.min(1, sample.nanos() / MEMORY_NANOS);
        meanRunning += (sample.running() - meanRunning) * weight;
        meanBlocked += (blocked - meanBlocked) * weight;

        double wanted = base + 2 * Math.sqrt(base) * meanBlocked / Math.max(1, meanBlocked + meanRunning);
        double idleShare = 1 - Math.max(sample.running(), meanRunning) / wanted;
        if (Math.min(sample.running(), meanRunning) > 2 * wanted) {
            limit = Math.min(limit, (int) (Math.min(blocked, meanBlocked) + wanted));
        } else if (idleShare > 0) {
            limit = Math.max(limit, base + (int) (blocked * (1 + idleShare)));
        }
        limit = Math.min(limit, base + 2 * Math.max(blocked, (int) Math.round(meanBlocked)));

        int extra = Math.min(sample.longRunning(), Math.min(MOST_EXTRA, sample.longRunning() + MOST_EXTRA - base));
        return Math.max(limit, base + Math.max(0, extra));
    }

    /** Returns whether the processors have lately been full, and nobody blocked. */
    boolean isOnlyComputing() {
        return lastBlocked == 0 && meanBlocked < 0.1 && meanRunning > base - 0.5;
    }
}
