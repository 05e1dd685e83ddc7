package dev.millpond.examples.sizing;

import dev.millpond.Pool;
import dev.millpond.Snapshot;
import dev.millpond.examples.Example;
import dev.millpond.examples.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;

/** Runs {@link Workload} on a small fixed pool, a large one and {@code Pool.create()}, and plots the last. */
public final class SizingExample implements Example {
    private static final int SMALL = 32;
    private static final int LARGE = 500;
    private static final double WARM_UP_SHARE = 0.02;

    private final double scale;
    private final Path plot;

    public SizingExample() {
        this(1, Path.of("target", "sizing.svg"));
    }

    /** The scale multiplies the number of tasks. */
    public SizingExample(double scale, Path plot) {
        this.scale = scale;
        this.plot = plot.toAbsolutePath();
    }

    @Override
    public void run(Report report) throws IOException, InterruptedException, ExecutionException {
        try (Pool warmUp = Pool.create()) { // So that no contender pays for compiling the tasks.
            new Workload(scale * WARM_UP_SHARE)
                    .runOn(warmUp, () -> warmUp.snapshot().workers());
        }
        runFixed(SMALL, report);
        runFixed(LARGE, report);
        Timeline timeline = runMillpond(report);

        Files.createDirectories(plot.getParent());
        Files.writeString(plot, new Plot(timeline).toSvg());
        report.show("plot", plot.toString());
    }

    private void runFixed(int threads, Report report) throws InterruptedException, ExecutionException {
        var pool = (ThreadPoolExecutor) Executors.newFixedThreadPool(threads);
        try {
            measure("fixed " + threads, pool, pool::getPoolSize, new Workload(scale), report);
        } finally {
            pool.shutdown();
        }
    }

    private Timeline runMillpond(Report report) throws InterruptedException, ExecutionException {
        var workload = new Workload(scale);
        Pool pool = Pool.create();
        Timeline timeline;
        try (pool) {
            timeline = measure("Pool.create()", pool, () -> pool.snapshot().workers(), workload, report);
        }
        // Closing the pool waited for its last task, so every count is final.
        Snapshot end = pool.snapshot();
        report.checkEqual("the pool's count of completed tasks = tasks given", end.completed(), workload.tasks());
        report.checkAtLeast("the pool's peak of workers >= the peak sampled", end.peakWorkers(), timeline.peakLive());
        return timeline;
    }

    private static Timeline measure(
            String name, ExecutorService pool, IntSupplier liveThreads, Workload workload, Report report)
            throws InterruptedException, ExecutionException {
        Timeline timeline = workload.runOn(pool, liveThreads);
        report.show(
                name,
                String.format(
                        Locale.ROOT,
                        "%.2f s; threads: peak %d, mean live %.0f, mean busy %.0f",
                        timeline.seconds(),
                        timeline.peakLive(),
                        timeline.mean(Timeline.Point::live),
                        timeline.mean(Timeline.Point::busy)));
        report.show(
                "",
                timeline.spans().stream()
                        .map(span -> String.format(Locale.ROOT, "%s %.2f s", span.name(), span.end() - span.start()))
                        .collect(Collectors.joining(", ")));
        report.checkEqual("tasks finished = tasks given", timeline.finished(), workload.tasks());
        report.checkEqual("entries made under the lock = tasks that take it", workload.entries(), workload.lockers());
        return timeline;
    }
}
