package dev.millpond.bench.workload;

import dev.millpond.bench.contender.Contender;
import dev.millpond.bench.contender.Tasks;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** An operation is one task. Each method returns only when all its tasks have run. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the set-up.
public class TaskBenchmarks {
    private static final long WORK_NANOS = 10_000;
    private static final Callable<Boolean> ANSWER = () -> true;

    @Param("MILLPOND")
    public Contender contender;

    @Param("1000")
    public int batch;

    private Tasks pool;

    /** Lets each submitting thread wait for its own tasks. */
    @State(Scope.Thread)
    public static class Submitter {
        final Tally finished = new Tally();
    }

    @Setup
    public void start() {
        pool = contender.startTasks();
    }

    @Benchmark
    public void execute(Submitter submitter) {
        executeBatch(submitter.finished::increment, submitter.finished);
    }

    @Benchmark
    public void tenMicros(Submitter submitter) {
        Tally finished = submitter.finished;
        executeBatch(
                () -> {
                    spin();
                    finished.increment();
                },
                finished);
    }

    @Benchmark
    public void submitBatch(Blackhole results) throws InterruptedException, ExecutionException {
        var futures = new Future<?>[batch];
        for (int i = 0; i < futures.length; i++) {
            futures[i] = pool.submit(ANSWER);
        }
        for (Future<?> future : futures) {
            results.consume(future.get());
        }
    }

    @Benchmark
    public boolean roundTrip() throws InterruptedException, ExecutionException {
        return pool.submit(ANSWER).get();
    }

    @Benchmark
    public void tree(Submitter submitter) {
        spawn(batch, submitter.finished);
        submitter.finished.awaitMore(batch);
    }

    private void executeBatch(Runnable task, Tally finished) {
        Tasks target = pool;
        for (int left = batch; left > 0; left--) {
            target.execute(task);
        }
        finished.awaitMore(batch);
    }

    /** Starts a balanced binary tree of that many tasks. */
    private void spawn(int tasks, Tally finished) {
        if (tasks > 0) {
            pool.execute(() -> {
                spawn(tasks / 2, finished);
                spawn((tasks - 1) / 2, finished);
                finished.increment();
            });
        }
    }

    private static void spin() {
        long start = System.nanoTime();
        while (System.nanoTime() - start < WORK_NANOS) {
            // Reading the clock is the work.
        }
    }
}
