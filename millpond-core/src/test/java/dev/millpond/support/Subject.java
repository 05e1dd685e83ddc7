package dev.millpond.support;

import dev.millpond.Pool;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.function.Supplier;

/**
 * An executor that must keep the {@code ScheduledExecutorService} contract.
 *
 * @param parallelism the most tasks that it runs at once
 */
public record Subject(String name, int parallelism, Supplier<ScheduledExecutorService> factory) {

    /** Every contract test runs against each of these. The JDK's shows that the test reads the contract rightly. */
    public static List<Subject> all() {

        return List.of(
                new Subject("JDK", 3, () -> new ScheduledThreadPoolExecutor(3)),
                new Subject("default pool", 512, Pool::create),
                new Subject("fixed pool", 3, () -> Pool.builder().threads(3, 3).build()),
                new Subject(
                        "one-thread pool", 1, () -> Pool.builder().threads(1, 1).build()));
    }

    @Override
    public String toString() {
        return name;
    }
}
