package dev.millpond.bench.workload;

import dev.millpond.Group;
import dev.millpond.Pool;
import dev.millpond.bench.contender.KeyedTasks;
import dev.millpond.bench.contender.Timers;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;

/** The heap that one thing keeps, apart from the caller's reference to it. */
public final class Footprint {
    private Footprint() {}

    /** An armed timer, without its task. */
    public static Map<Metric, Double> ofTimer(Trial trial) throws InterruptedException {
        int count = trial.scaled(1_000_000);
        Timers timers = trial.contender().startTimers();
        new Timeouts(timers, 1).armAll(); // What a timer sets up on first use is no cost per timer.
        var timeouts = new Timeouts(timers, count);
        try {
            long before = liveBytes();
            timeouts.armAll();
            return Map.of(Metric.TIMER_BYTES, (double) (liveBytes() - before) / count);
        } finally {
            Reference.reachabilityFence(timeouts);
        }
    }

    /** An idle group that has rules and has run a task, with its name. */
    public static Map<Metric, Double> ofGroup(Trial trial) throws InterruptedException {
        var groups = new Group[trial.scaled(100_000)];
        Pool pool = Pool.create();
        fillWithUsedGroups(new Group[1], pool); // What a pool sets up for its first group is no cost per group.
        try {
            long before = liveBytes();
            fillWithUsedGroups(groups, pool);
            return Map.of(Metric.GROUP_BYTES, (double) (liveBytes() - before) / groups.length);
        } finally {
            Reference.reachabilityFence(groups);
        }
    }

    /** A held task with its key and its time-out, and what is left of it once all have run. */
    public static Map<Metric, Double> ofKey(Trial trial) throws InterruptedException {
        int count = trial.scaled(1_000_000);
        KeyedTasks queue = KeyedTasks.start(trial.contender(), 60_000, () -> {});
        var finished = new Tally();
        Runnable task = finished::increment;
        KeyedBenchmarks.check(queue.add(-1L, task, true)); // What a queue sets up on first use is no cost per key.
        try {
            long before = liveBytes();
            LongStream.range(0, count).forEach(key -> KeyedBenchmarks.check(queue.add(key, task, true)));
            queue.settle();
            long full = liveBytes();
            LongStream.range(0, count).forEach(key -> KeyedBenchmarks.check(queue.markReady(key)));
            finished.awaitMore(count);
            queue.settle();
            return Map.of(
                    Metric.KEY_BYTES, (double) (full - before) / count,
                    Metric.LEFT_BYTES, (double) Math.max(0, liveBytes() - before) / count);
        } finally {
            Reference.reachabilityFence(queue);
        }
    }

    private static void fillWithUsedGroups(Group[] groups, Pool pool) throws InterruptedException {
        Arrays.setAll(
                groups, i -> pool.group("tenant-" + i).limit(4).capacity(1_000).build());
        var finished = new Tally();
        for (Group group : groups) {
            group.execute(finished::increment);
        }
        finished.awaitMore(groups.length);
        pool.drain();
    }

    /** As the collection left it: the current use would include whole buffers that threads have claimed since. */
    private static long liveBytes() {
        System.gc();
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .map(pool -> pool.getCollectionUsage())
                .filter(Objects::nonNull)
                .mapToLong(usage -> usage.getUsed())
                .sum();
    }
}
