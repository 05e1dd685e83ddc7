package dev.millpond.internal.worker;

/**
 * What a user chose for a pool, already validated.
 *
 * @param limits the bounds on the workers at first
 * @param reportsJobFailures whether failures that go to a Future go to {@code failures} too
 */
public record Settings(
        String name,
        Limits limits,
        long keepAliveNanos,
        ThreadMaker threads,
        Failures failures,
        boolean reportsJobFailures,
        Tuning tuning) {}
