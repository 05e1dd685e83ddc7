package dev.millpond.internal.sizing;

/**
 * How many workers the processors have room for. Tasks that only compute get one worker per processor. Where tasks also
 * block, workers are added whenever a processor is seen idle, up to two for each that is blocked.
 */
final class Headroom {
    /** The means reach back about this far. */
    private static final double MEMORY_NANOS = 8_000_000;

    /** What is left, one sample later, of having seen a blocked worker. */
    private static final double SIGHTING_DECAY = 0.8;

    /** A computation may be caught waiting for a moment, so it takes a second sighting soon after the first. */
    private static final double SIGHTINGS_TO_BELIEVE = 1.2;

    /** Workers for other tasks, when long computations hold the processors. */
    static final int MOST_EXTRA = 2;

    /** So many running workers beyond twice the base are not chance. */
    private static final int CROWD = 8;

    private final int base;
    private double meanRunning;
    private double meanBlocked;
    private double sightings;
    private int limit;

    Headroom(int base) {
        this.base = base;
        this.limit = base;
    }

    /** Takes a sample, and returns how many workers there is room for, apart from stuck ones. */
    int next(Sample sample) {
        sightings = sightings * SIGHTING_DECAY + Math.min(1, sample.blocked());
        // Short waits are missed by most samples, so while they go on, one of the running counts as blocked.
        int blocked = isBlocking() ? Math.max(sample.blocked(), Math.min(1, sample.running())) : 0;
        double weight = Math.min(1, sample.nanos() / MEMORY_NANOS);
        meanRunning += (sample.running() - meanRunning) * weight;
        meanBlocked += (blocked - meanBlocked) * weight;

        if (sample.running() < base) {
            double idleShare = Math.max(0, 1 - Math.max(sample.running(), meanRunning) / base);
            limit = Math.max(limit, base + (int) (blocked * (1 + idleShare)));
        } else if (meanRunning > 2 * base) {
            limit = Math.min(limit, sample.active());
        }
        // Room is kept for blocking that has only paused, unless computations are crowding into it.
        int lately = sample.running() > 2 * base ? 0 : (int) Math.round(meanBlocked);
        limit = Math.min(limit, base + 2 * Math.max(blocked, lately));

        int extra = Math.min(sample.longRunning(), Math.min(MOST_EXTRA, sample.longRunning() + MOST_EXTRA - base));
        return Math.max(limit, base + Math.max(0, extra));
    }

    /** Returns whether workers have lately run side by side, if they can, with nobody blocked. One alone may hold a lock. */
    boolean isOnlyComputing() {
        return !isBlocking() && meanRunning > Math.min(base, 2) - 0.5;
    }

    /** Returns whether far more workers are running than the processors can use. */
    boolean isCrowded(Sample sample) {
        return sample.running() > 2 * base + CROWD;
    }

    private boolean isBlocking() {
        return sightings >= SIGHTINGS_TO_BELIEVE;
    }
}
