package dev.millpond.bench.workload;

import dev.millpond.bench.contender.Timers;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.util.Map;
import java.util.Objects;

/** The heap that an armed timer keeps, apart from its task and the caller's reference to it. */
public final class Footprint {
    private Footprint() {}

    public static Map<Metric, Double> measure(Trial trial) throws InterruptedException {
        int count = trial.scaled(1_000_000);
        Timers timers = trial.contender().startTimers();
        new Timeouts(timers, 1).armAll(); // What a timer sets up on first use is no cost per timer.
        var timeouts = new Timeouts(timers, count);
        try {
            long before = liveBytes();
            timeouts.armAll();
            return Map.of(Metric.BYTES, (double) (liveBytes() - before) / count);
        } finally {
            Reference.reachabilityFence(timeouts);
        }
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
