package dev.millpond.bench.workload;

import dev.millpond.bench.contender.Tasks;
import java.util.Map;

/** One task a millisecond, which finds the pool idle each time. */
public final class Trickle {
    private static final long GAP_NANOS = 1_000_000;

    private Trickle() {}

    public static Map<Metric, Double> measure(Trial trial) {
        Tasks pool = trial.contender().startTasks();
        // First fast, to get the code compiled; then at the real pace, for pools that adapt to it.
        feed(pool, new Probes(20_000), 20_000, GAP_NANOS / 40);
        feed(pool, new Probes(300), 300, GAP_NANOS);

        int count = trial.scaled(1_400);
        var probes = new Probes(count);
        long before = CpuTime.ofJavaThreads();
        feed(pool, probes, count, GAP_NANOS);
        double cpu = (double) (CpuTime.ofJavaThreads() - before);
        return Map.of(Metric.MEDIAN_WAIT, probes.microsLateAt(50), Metric.CPU, cpu / count);
    }

    private static void feed(Tasks pool, Probes probes, int count, long gapNanos) {
        long start = System.nanoTime();
        for (int i = 1; i <= count; i++) {
            probes.executeNext(pool);
            Probes.sleepUntil(start + i * gapNanos);
        }
        probes.await();
    }
}
