package dev.millpond.bench.contender;

import com.google.common.util.concurrent.MoreExecutors;
import dev.millpond.Pool;
import dev.millpond.Priority;
import dev.millpond.keyed.KeyedExecutor;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Millpond's groups, and what people build for the same rules without them. */
public final class Groups {
    private Groups() {}

    /** A running pool whose queue has a capacity. */
    public interface Bounded {
        /** Waits for room. */
        void put(Runnable task) throws InterruptedException;
    }

    /** Executors that each run one task at a time, in order. */
    public static List<Executor> startLoops(Contender contender, int count) {
        return IntStream.range(0, count).mapToObj(loopsOf(contender)).toList();
    }

    private static IntFunction<Executor> loopsOf(Contender contender) {
        return switch (contender) {
            case MILLPOND -> groupsOf(Pool.create());
            case SINGLE_THREAD -> i -> Executors.newSingleThreadExecutor();
            case GUAVA_TPE -> sequentialOver(Contender.threadPoolExecutor(new LinkedBlockingQueue<>()));
            case GUAVA_FJP -> sequentialOver(Contender.forkJoinPool(true));
            default -> throw new IllegalArgumentException(contender + " is not measured on loops");
        };
    }

    /** What runs each key's tasks in order. A map's executors are never removed, which would take a protocol of its own. */
    public static BiConsumer<Object, Runnable> startOrderPerKey(Contender contender) {
        if (contender == Contender.MILLPOND) {
            return KeyedExecutor.in(Pool.create()).build()::execute;
        }
        if (contender == Contender.HASHED) {
            Executor[] threads =
                    startLoops(Contender.SINGLE_THREAD, Contender.THREADS).toArray(Executor[]::new);
            return (key, task) -> threads[Math.floorMod(key.hashCode(), threads.length)].execute(task);
        }
        IntFunction<Executor> loop = loopsOf(contender);
        Function<Object, Executor> make = key -> loop.apply(0);
        Map<Object, Executor> loops = new ConcurrentHashMap<>();
        return (key, task) -> loops.computeIfAbsent(key, make).execute(task);
    }

    public static Bounded startBounded(Contender contender, int capacity) {
        return switch (contender) {
            case MILLPOND -> Pool.create().group("bounded").capacity(capacity).build()::put;
            case TPE_ARRAY -> arrayQueueWithWorkers(capacity);
            default -> throw new IllegalArgumentException(contender + " is not measured with a capacity");
        };
    }

    /** One executor for each priority, all on the same threads. */
    public static List<Executor> startPriorities(Contender contender) {
        return switch (contender) {
            case MILLPOND -> prioritiesOf(Pool.create());
            case TPE_PRIORITY ->
                Stream.of(Priority.values()).map(new PriorityPool()::at).toList();
            default -> throw new IllegalArgumentException(contender + " is not measured on priorities");
        };
    }

    public static Executor startVirtual(Contender contender) {
        return switch (contender) {
            case MILLPOND -> Pool.create().group("virtual").virtualThreads(true).build();
            case VIRTUAL -> Contender.virtualThreadPerTask();
            default -> throw new IllegalArgumentException(contender + " is not measured on virtual threads");
        };
    }

    private static IntFunction<Executor> groupsOf(Pool pool) {
        return i -> pool.group("loop-" + i).limit(1).build();
    }

    private static IntFunction<Executor> sequentialOver(Executor pool) {
        return i -> MoreExecutors.newSequentialExecutor(pool);
    }

    /** The workers are prestarted, so producers can skip {@code execute}, which would only try the queue first. */
    private static Bounded arrayQueueWithWorkers(int capacity) {
        var queue = new ArrayBlockingQueue<Runnable>(capacity);
        return Contender.threadPoolExecutor(queue).getQueue()::put;
    }

    private static List<Executor> prioritiesOf(Pool pool) {
        return Stream.of(Priority.values())
                .<Executor>map(priority ->
                        pool.group(priority.name()).priority(priority).build())
                .toList();
    }
}
