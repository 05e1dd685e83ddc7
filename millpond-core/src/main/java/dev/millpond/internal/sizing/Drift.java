package dev.millpond.internal.sizing;

/** How far the finished tasks have run behind or ahead of those expected. Small differences never add up. */
final class Drift {
    private static final double TOLERANCE = 1.5;

    /** Tasks that end at random hardly ever drift this far. */
    private static final int BY_CHANCE = 32;

    private double behind;
    private double ahead;

    void add(long finished, double expected) {
        behind = Math.max(0, behind + expected / TOLERANCE - finished);
        ahead = Math.max(0, ahead + finished - expected * TOLERANCE);
    }

    void clear() {
        behind = 0;
        ahead = 0;
    }

    boolean isBehind(int workers) {
        return behind > limit(workers);
    }

    boolean isAhead(int workers) {
        return ahead > limit(workers);
    }

    /** Workers that began together also end together. */
    private static int limit(int workers) {
        return BY_CHANCE + workers;
    }
}
