package dev.millpond.internal.worker;

/** The bounds on a pool's workers. Making one throws if they make no sense. */
public record Limits(int min, int max) {
    public Limits {
        check(min >= 0, "min must not be negative", min);
        check(max >= 1, "max must be at least 1", max);
        check(min <= max, "min must not be above max (" + max + ")", min);
    }

    private static void check(boolean holds, String rule, int value) {
        if (!holds) {
            throw new IllegalArgumentException("threads: " + rule + ", but is " + value);
        }
    }
}
