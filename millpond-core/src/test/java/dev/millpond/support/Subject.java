package dev.millpond.support;

import dev.millpond.GroupBuilder;
import dev.millpond.Pool;
import dev.millpond.PoolBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * An executor that must keep the {@code ScheduledExecutorService} contract.
 *
 * @param parallelism the most tasks that it runs at once
 */
public record Subject(String name, int parallelism, Factory factory) {

    /** Makes the executor. A pool behind it comes from {@code build}, so that the test can adjust it and stop it. */
    @FunctionalInterface
    public interface Factory {
        ScheduledExecutorService create(Function<PoolBuilder, Pool> build);
    }

    /** Every contract test runs against each of these. The JDK's shows that the test reads the contract rightly. */
    public static List<Subject> all() {
        List<Subject> all = new ArrayList<>(List.of(
                new Subject("JDK", 3, build -> new ScheduledThreadPoolExecutor(3)),
                new Subject("default pool", 512, build -> Pool.create())));
        all.addAll(groups());
        return all;
    }

    /** The small subjects that are a {@code Group}, as a pool is. */
    public static List<Subject> groups() {
        List<Subject> groups = new ArrayList<>(List.of(
                pool("fixed pool", 3, pool -> pool.threads(3, 3)),
                pool("one-thread pool", 1, pool -> pool.threads(1, 1)),
                pool("pool with rules", 2, pool -> pool.threads(3, 3).limit(2).capacity(100_000)),
                group("group with no rules", 3, group -> group),
                group("limited group", 2, group -> group.limit(2)),
                group("loop", 1, group -> group.limit(1)),
                group("nested group", 2, group -> group.limit(2).build().group("inner")),
                group("pinned loop", 1, group -> group.pinned("pinned"))));
        if (Runtime.version().feature() >= 21) {
            groups.add(group(
                    "virtual-thread group",
                    4,
                    group -> group.virtualThreads(true).limit(4)));
        }
        return groups;
    }

    private static Subject pool(String name, int parallelism, UnaryOperator<PoolBuilder> rules) {
        return new Subject(name, parallelism, build -> build.apply(rules.apply(Pool.builder())));
    }

    private static Subject group(String name, int parallelism, UnaryOperator<GroupBuilder> rules) {
        return new Subject(name, parallelism, build -> {
            Pool pool = build.apply(Pool.builder().threads(3, 3));
            return rules.apply(pool.group("subject")).build();
        });
    }

    @Override
    public String toString() {
        return name;
    }
}
