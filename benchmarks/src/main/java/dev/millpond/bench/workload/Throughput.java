package dev.millpond.bench.workload;

import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs the JMH benchmarks, in this JVM since it is already a fresh one. */
public final class Throughput {
    /** Operations between two waits for the backlog, over all threads. */
    private static final int BACKLOG = 400_000;

    private static final int WARM_UPS = 2;
    private static final TimeValue WARM_UP_TIME = TimeValue.milliseconds(400);

    private Throughput() {}

    public static Map<Metric, Double> execute(Trial trial, int threads) throws RunnerException {
        return run(trial, "execute", threads, trial.scaled(BACKLOG / threads), options());
    }

    public static Map<Metric, Double> submitBatch(Trial trial) throws RunnerException {
        return run(trial, "submitBatch", 1, trial.scaled(1_000), options());
    }

    public static Map<Metric, Double> roundTrip(Trial trial) throws RunnerException {
        // Two spinning threads leave the JIT no core of its own, so it needs longer.
        return run(trial, "roundTrip", 1, 1, options().warmupIterations(3 * WARM_UPS));
    }

    public static Map<Metric, Double> tree(Trial trial) throws RunnerException {
        return run(trial, "tree", 1, trial.scaled(BACKLOG), options());
    }

    public static Map<Metric, Double> tenMicros(Trial trial) throws RunnerException {
        return run(trial, "tenMicros", 1, trial.scaled(10_000), options());
    }

    public static Map<Metric, Double> armAndCancel(Trial trial, int threads, int armedPerThread, int idle)
            throws RunnerException {
        var options = options();
        options.param("armed", Integer.toString(trial.scaled(armedPerThread)));
        options.param("idle", Long.toString(Math.round(idle * trial.scale())));
        return run(trial, "armAndCancel", threads, trial.scaled(BACKLOG / threads), options);
    }

    public static Map<Metric, Double> oneLoop(Trial trial) throws RunnerException {
        return loops(trial, 1);
    }

    public static Map<Metric, Double> manyLoops(Trial trial) throws RunnerException {
        return loops(trial, trial.scaled(10_000));
    }

    private static Map<Metric, Double> loops(Trial trial, int count) throws RunnerException {
        return run(trial, "loops", 1, trial.scaled(BACKLOG), groupOptions().param("count", Integer.toString(count)));
    }

    public static Map<Metric, Double> bounded(Trial trial, int producers) throws RunnerException {
        var options = groupOptions().param("capacity", Integer.toString(trial.scaled(1_024)));
        return run(trial, "bounded", producers, trial.scaled(BACKLOG / producers), options);
    }

    public static Map<Metric, Double> priorities(Trial trial) throws RunnerException {
        return run(trial, "priorities", 1, trial.scaled(BACKLOG), groupOptions());
    }

    public static Map<Metric, Double> virtualThreads(Trial trial) throws RunnerException {

        return run(trial, "virtualThreads", 1, trial.scaled(10_000), groupOptions());
    }

    public static Map<Metric, Double> workItem(Trial trial) throws RunnerException {
        return run(trial, "workItem", 1, trial.scaled(BACKLOG), groupOptions().addProfiler(GCProfiler.class));
    }

    public static Map<Metric, Double> rearm(Trial trial, boolean random) throws RunnerException {
        var options = options()
                .param("random", Boolean.toString(random))
                .param("armed", Integer.toString(trial.scaled(100_000)));
        return run(trial, "rearm", 1, trial.scaled(BACKLOG), options.addProfiler(GCProfiler.class));
    }

    public static Map<Metric, Double> signal(Trial trial, boolean random) throws RunnerException {
        return run(trial, "signal", 1, trial.scaled(100_000), groupOptions().param("random", Boolean.toString(random)));
    }

    public static Map<Metric, Double> echo(Trial trial, boolean withObjects) throws RunnerException {
        var options = groupOptions().param("withObjects", Boolean.toString(withObjects));
        return run(trial, "echo", 1, trial.scaled(1_000), options);
    }

    public static Map<Metric, Double> addReady(Trial trial) throws RunnerException {
        return keyed(trial, "addReady", 1_000, groupOptions());
    }

    public static Map<Metric, Double> holdAndRun(Trial trial, int keys) throws RunnerException {
        return keyed(trial, "holdAndRun", keys, groupOptions());
    }

    /** The time-out outlasts the adding, so all the keys are there at once. A large batch is run once, and warms itself up. */
    public static Map<Metric, Double> expire(Trial trial, int keys) throws RunnerException {
        int batch = trial.scaled(keys);
        var options = keys > BACKLOG ? options().warmupIterations(0) : groupOptions();
        return run(trial, "expire", 1, batch, options.param("timeoutMillis", Integer.toString(2 + batch / 2_500)));
    }

    public static Map<Metric, Double> expectAndComplete(Trial trial, int keys, boolean staged) throws RunnerException {
        return keyed(trial, "expectAndComplete", keys, options().param("staged", Boolean.toString(staged)));
    }

    public static Map<Metric, Double> orderPerKey(Trial trial) throws RunnerException {
        return keyed(trial, "orderPerKey", 10_000, groupOptions());
    }

    /** A batch turns a large table over once, so that it meets its full share of collections. */
    private static Map<Metric, Double> keyed(Trial trial, String method, int keys, ChainedOptionsBuilder options)
            throws RunnerException {
        options.param("keys", Integer.toString(trial.scaled(keys)));
        return run(
                trial,
                method,
                1,
                trial.scaled(Math.max(keys, BACKLOG)),
                keys > BACKLOG ? options.warmupIterations(0) : options);
    }

    /** These keep both cores busy, and the JIT has more code to get through beside them. */
    private static ChainedOptionsBuilder groupOptions() {
        return options().warmupIterations(3 * WARM_UPS);
    }

    private static ChainedOptionsBuilder options() {
        return new OptionsBuilder().warmupIterations(WARM_UPS);
    }

    private static Map<Metric, Double> run(
            Trial trial, String method, int threads, int batch, ChainedOptionsBuilder options) throws RunnerException {
        options.include("\\." + method + "$")
                .param("contender", trial.contender().name())
                .param("batch", Integer.toString(batch))
                .operationsPerInvocation(batch)
                .threads(threads)
                .forks(0)
                .mode(Mode.Throughput)
                .timeUnit(TimeUnit.NANOSECONDS)
                .warmupTime(WARM_UP_TIME)
                .measurementIterations(1)
                .measurementTime(TimeValue.milliseconds(Math.round(trial.seconds() * 1_000)))
                .addProfiler(CpuProfiler.class)
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT);
        RunResult result = new Runner(options.build()).runSingle();
        var cpu = Objects.requireNonNull(result.getSecondaryResults().get(CpuProfiler.LABEL));
        Map<Metric, Double> figures = new EnumMap<>(
                Map.of(Metric.TIME, 1 / result.getPrimaryResult().getScore(), Metric.CPU, cpu.getScore()));
        var allocated = result.getSecondaryResults().get("gc.alloc.rate.norm");
        if (allocated != null) {
            figures.put(Metric.ALLOCATED, allocated.getScore());
        }
        return figures;
    }
}
