package dev.millpond.bench.workload;

import dev.millpond.bench.contender.Contender;
import dev.millpond.bench.contender.Groups;
import dev.millpond.bench.workload.TaskBenchmarks.Submitter;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executor;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** An operation is one task. Each method returns only when all its tasks have run. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the set-ups.
public class GroupBenchmarks {
    private static final long SEED = 1;
    private static final long BLOCK_MILLIS = 10;

    @Param("MILLPOND")
    public Contender contender;

    @Param("1000")
    public int batch;

    @State(Scope.Benchmark)
    public static class Loops {
        @Param("1")
        public int count;

        private Executor[] route;

        @Setup
        public void start(GroupBenchmarks shared) {
            route = shared.routeAmong(Groups.startLoops(shared.contender, count));
        }
    }

    @State(Scope.Benchmark)
    public static class Priorities {
        private Executor[] route;

        @Setup
        public void start(GroupBenchmarks shared) {
            route = shared.routeAmong(Groups.startPriorities(shared.contender));
        }
    }

    @State(Scope.Benchmark)
    public static class Bounded {
        @Param("1024")
        public int capacity;

        private Groups.Bounded pool;

        @Setup
        public void start(GroupBenchmarks shared) {
            pool = Groups.startBounded(shared.contender, capacity);
        }
    }

    @State(Scope.Benchmark)
    public static class Virtual {
        private Executor executor;

        @Setup
        public void start(GroupBenchmarks shared) {
            executor = Groups.startVirtual(shared.contender);
        }
    }

    @Benchmark
    public void loops(Loops loops, Submitter submitter) {
        executeAlong(loops.route, submitter.finished);
    }

    @Benchmark
    public void priorities(Priorities priorities, Submitter submitter) {
        executeAlong(priorities.route, submitter.finished);
    }

    @Benchmark
    public void bounded(Bounded bounded, Submitter submitter) throws InterruptedException {
        Groups.Bounded target = bounded.pool;
        Runnable task = submitter.finished::increment;
        for (int left = batch; left > 0; left--) {
            target.put(task);
        }
        submitter.finished.awaitMore(batch);
    }

    @Benchmark
    public void virtualThreads(Virtual virtual) throws InterruptedException {
        new Batch(batch, () -> Thread.sleep(BLOCK_MILLIS)).runOn(virtual.executor);
    }

    /** Where each task of a batch goes. Drawn beforehand, so that it is not measured, and alike for every contender. */
    private Executor[] routeAmong(List<Executor> executors) {
        return new Random(SEED)
                .ints(batch, 0, executors.size())
                .mapToObj(executors::get)
                .toArray(Executor[]::new);
    }

    private static void executeAlong(Executor[] route, Tally finished) {
        Runnable task = finished::increment;
        for (Executor target : route) {
            target.execute(task);
        }
        finished.awaitMore(route.length);
    }
}
