package dev.millpond.bench.workload;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Work whose speed depends on the number of threads. The pool is cold: building it and starting threads are timed. */
public final class Sizing {
    private static final int BURST = 4_000;
    private static final int WARM_UP_TASKS = 200;

    /** For the warm-up's threads to exit, which they do after their pool has terminated, and for the JIT to finish. */
    private static final long SETTLE_MILLIS = 100;

    private final Trial trial;
    private final Work work;
    private final Lock scarce = new ReentrantLock();

    public Sizing(Trial trial) {
        this.trial = trial;
        this.work = trial.work();
    }

    public Map<Metric, Double> blockBurst() throws InterruptedException {
        // Starting threads is most of the work here, so it takes whole bursts to compile that code.
        return measure(1, sleeps(), 3, trial.scaled(BURST));
    }

    /** The same burst as the first thing that a JVM does, with every class still to load and compile. */
    public Map<Metric, Double> firstBurst() throws InterruptedException {
        return measure(1, sleeps(), 0, 0);
    }

    private List<Batch> sleeps() {
        return List.of(new Batch(trial.scaled(BURST), () -> Thread.sleep(10)));
    }

    public Map<Metric, Double> mixedBurst() throws InterruptedException {
        return measure(1, List.of(new Batch(trial.scaled(BURST), () -> computeThenSleep(400, 5))), 1, WARM_UP_TASKS);
    }

    /** As a service might render pages, call a database, and then update one shared index. */
    public Map<Metric, Double> phases() throws InterruptedException {
        return measure(
                2,
                List.of(
                        new Batch(trial.scaled(2_400), () -> work.compute(500)),
                        new Batch(trial.scaled(3_000), () -> computeThenSleep(50, 5)),
                        new Batch(trial.scaled(3_000), () -> computeThenLock(50, 200))),
                1,
                WARM_UP_TASKS);
    }

    private void computeThenSleep(int micros, int sleepMillis) throws InterruptedException {
        work.compute(micros);
        Thread.sleep(sleepMillis);
    }

    private void computeThenLock(int micros, int lockedMicros) {
        work.compute(micros);
        scarce.lock();
        try {
            work.compute(lockedMicros);
        } finally {
            scarce.unlock();
        }
    }

    private Map<Metric, Double> measure(int laps, List<Batch> batches, int warmUps, int warmUpTasks)
            throws InterruptedException {
        var census = new Census(); // Before the warm-up, which leaves the carriers of virtual threads alive.
        for (int round = 0; round < warmUps; round++) {
            warmUp(batches, warmUpTasks);
        }

        census.start();
        long start = System.nanoTime();
        ExecutorService pool = trial.contender().startCold();
        long busyNanos = 0;
        for (int lap = 0; lap < laps; lap++) {
            for (Batch batch : batches) {
                busyNanos += batch.runOn(pool);
            }
        }
        double nanos = (double) (System.nanoTime() - start);
        Census.Count live = census.stop();
        return Map.of(
                Metric.ELAPSED,
                nanos / 1e6,
                Metric.PEAK_THREADS,
                (double) live.peak(),
                Metric.LIVE_THREADS,
                live.mean(),
                Metric.BUSY_THREADS,
                busyNanos / nanos);
    }

    /** Loads and compiles the code on a pool of its own, so that the measured one inherits no threads and no history. */
    private void warmUp(List<Batch> batches, int tasks) throws InterruptedException {
        ExecutorService pool = trial.contender().startCold();
        for (Batch batch : batches) {
            new Batch(tasks, batch.body()).runOn(pool);
        }
        pool.shutdown();
        if (!pool.awaitTermination(30, TimeUnit.SECONDS)) {
            throw new IllegalStateException("The warm-up's pool did not terminate");
        }
        Thread.sleep(SETTLE_MILLIS);
    }
}
