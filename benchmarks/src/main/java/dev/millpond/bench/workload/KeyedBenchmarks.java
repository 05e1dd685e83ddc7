package dev.millpond.bench.workload;

import dev.millpond.bench.contender.AwaitedReplies;
import dev.millpond.bench.contender.Contender;
import dev.millpond.bench.contender.Groups;
import dev.millpond.bench.contender.KeyedTasks;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** An operation is one task or one reply. Keys are numbered as they come, and each method returns only when its work has ended. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the set-ups.
public class KeyedBenchmarks {
    private static final long NEVER_PASSES_MILLIS = 60_000;
    private static final Object REPLY = new Object();

    @Param("MILLPOND")
    public Contender contender;

    @Param("1000")
    public int batch;

    /** How many keys are in use. */
    @Param("1000")
    public int keys;

    @State(Scope.Benchmark)
    public static class HeldTasks {
        private final Tally finished = new Tally();
        private final Runnable task = finished::increment;
        private KeyedTasks queue;
        private long next;

        @Setup
        public void start(KeyedBenchmarks shared) throws InterruptedException {
            queue = KeyedTasks.start(shared.contender, NEVER_PASSES_MILLIS, () -> {});
            while (next < shared.keys) {
                check(queue.add(next++, task, true));
            }
            queue.settle();
        }
    }

    @State(Scope.Benchmark)
    public static class ExpiringTasks {
        @Param("2")
        public long timeoutMillis;

        private volatile CountDownLatch unexpired;
        private KeyedTasks queue;
        private long next;

        @Setup
        public void start(KeyedBenchmarks shared) {
            queue = KeyedTasks.start(shared.contender, timeoutMillis, () -> unexpired.countDown());
        }
    }

    @State(Scope.Benchmark)
    public static class Calls {
        @Param("false")
        public boolean staged;

        private AwaitedReplies replies;
        private long next;
        private long heard;
        private final Consumer<Object> listener = this::hear;

        private void hear(Object reply) {
            heard += reply == REPLY ? 1 : 0;
        }

        @Setup
        public void start(KeyedBenchmarks shared) throws InterruptedException {
            replies = AwaitedReplies.start(shared.contender);
            while (next < shared.keys) {
                expect(next++);
            }
            replies.settle();
        }

        private void expect(long key) {
            Future<Object> reply = replies.expect(key);
            check(!reply.isDone());
            if (staged) {
                var unused = replies.stageOf(reply).thenAccept(listener);
            }
        }
    }

    @State(Scope.Benchmark)
    public static class Ordered {
        private final Tally finished = new Tally();
        private BiConsumer<Object, Runnable> executor;
        private Object[] route;

        @Setup
        public void start(KeyedBenchmarks shared) {
            executor = Groups.startOrderPerKey(shared.contender);
            Object[] names = IntStream.range(0, shared.keys)
                    .mapToObj(i -> "account-" + i)
                    .toArray();
            route = new Random(1)
                    .ints(shared.batch, 0, names.length)
                    .mapToObj(i -> names[i])
                    .toArray();
        }
    }

    @Benchmark
    public void addReady(HeldTasks tasks) throws InterruptedException {
        KeyedTasks queue = tasks.queue;
        Runnable task = tasks.task;
        for (long key = tasks.next, end = key + batch; key < end; key++) {
            check(queue.add(key, task, false));
        }
        finish(tasks);
    }

    @Benchmark
    public void holdAndRun(HeldTasks tasks) throws InterruptedException {
        KeyedTasks queue = tasks.queue;
        Runnable task = tasks.task;
        int window = keys;
        for (long key = tasks.next, end = key + batch; key < end; key++) {
            check(queue.add(key, task, true) && queue.markReady(key - window));
        }
        finish(tasks);
    }

    @Benchmark
    public void expire(ExpiringTasks tasks) throws InterruptedException {
        tasks.unexpired = new CountDownLatch(batch);
        KeyedTasks queue = tasks.queue;
        for (long key = tasks.next, end = key + batch; key < end; key++) {
            check(queue.add(key, () -> {}, true));
        }
        tasks.next += batch;
        tasks.unexpired.await();
    }

    @Benchmark
    public void expectAndComplete(Calls calls) throws InterruptedException {
        AwaitedReplies replies = calls.replies;
        int window = keys;
        for (long key = calls.next, end = key + batch; key < end; key++) {
            calls.expect(key);
            check(replies.complete(key - window, REPLY));
        }
        calls.next += batch;
        check(!calls.staged || calls.heard == calls.next - window);
        replies.settle();
    }

    @Benchmark
    public void orderPerKey(Ordered ordered) {
        BiConsumer<Object, Runnable> executor = ordered.executor;
        Runnable task = ordered.finished::increment;
        for (Object key : ordered.route) {
            executor.accept(key, task);
        }
        ordered.finished.awaitMore(batch);
    }

    private void finish(HeldTasks tasks) throws InterruptedException {
        tasks.next += batch;
        tasks.finished.awaitMore(batch);
        tasks.queue.settle();
    }

    static void check(boolean tookEffect) {
        if (!tookEffect) {
            throw new IllegalStateException("A key was refused or lost");
        }
    }
}
