package dev.millpond.internal.worker;

import java.util.function.BiConsumer;

/**
 * What a user chose for a pool, already validated.
 *
 * @param failures takes a task and what it threw
 * @param reportsJobFailures whether failures that go to a Future go to {@code failures} too
 */
public record Settings(
        String name,
        int minWorkers,
        int maxWorkers,
        long keepAliveNanos,
        ThreadMaker threads,
        BiConsumer<Object, Throwable> failures,
        boolean reportsJobFailures,
        Tuning tuning) {}
