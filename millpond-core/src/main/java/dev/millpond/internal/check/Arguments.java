package dev.millpond.internal.check;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Checks what users pass in. Each message names the setting and the value. */
public final class Arguments {
    private Arguments() {}

    public static void check(boolean holds, String rule, Object value) {
        if (!holds) {
            throw new IllegalArgumentException(rule + ", but is " + value);
        }
    }

    public static <T> T required(T task) {
        return requireNonNull(task, "task must not be null");
    }

    public static String text(String setting, String value) {
        if (present(setting, value).isBlank()) {
            throw new IllegalArgumentException(setting + " must not be blank, but is '" + value + "'");
        }
        return value;
    }

    public static int limit(int limit) {
        return positive("limit", limit);
    }

    public static int positive(String setting, int count) {
        check(count >= 1, setting + " must be at least 1", count);
        return count;
    }

    public static int capacity(int capacity) {
        check(capacity >= 0, "capacity must not be negative", capacity);
        return capacity;
    }

    public static long nanos(long amount, TimeUnit unit) {
        return requireNonNull(unit, "unit must not be null").toNanos(amount);
    }

    /** Converts a time, saturating, and taking a negative one for zero. */
    public static long nanos(String setting, Duration time) {
        return Math.max(0, NANOSECONDS.convert(present(setting, time)));
    }

    public static long positiveNanos(String setting, Duration time) {
        long nanos = nanos(setting, time);
        if (nanos == 0) {
            throw new IllegalArgumentException(setting + " must be positive, but is " + time);
        }
        return nanos;
    }

    public static long positiveNanos(String setting, long amount, TimeUnit unit) {
        long nanos = nanos(amount, unit);
        if (nanos <= 0) {
            throw new IllegalArgumentException(setting + " must be positive, but is " + amount + " " + unit);
        }
        return nanos;
    }

    public static <T> T present(String setting, T value) {
        if (value == null) {
            throw new NullPointerException(setting + " must not be null");
        }
        return value;
    }
}
