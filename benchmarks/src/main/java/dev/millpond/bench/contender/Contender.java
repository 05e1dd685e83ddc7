package dev.millpond.bench.contender;

import dev.millpond.Pool;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jboss.threads.EnhancedQueueExecutor;

/** Millpond, untuned, and its peers, each with one thread per processor unless its name gives another size. */
public enum Contender {
    MILLPOND,
    TPE,
    FJP_FIFO,
    FJP_LIFO,
    JBOSS,
    JETTY,
    STPE,
    FJP_TIMER,
    NETTY,
    KAFKA,
    FIXED_CPUS,
    FIXED_64,
    FIXED_200,
    FIXED_500,
    CACHED,
    SINGLE_THREAD,
    GUAVA_TPE,
    GUAVA_FJP,
    TPE_ARRAY,
    TPE_PRIORITY,
    FIXED_CHANNELS,
    HASHED,
    NETTY_TPE,
    VIRTUAL;

    static final int THREADS = Runtime.getRuntime().availableProcessors();

    /** Whether this contender does that job on the running JDK. */
    public boolean covers(Area area) {
        return switch (this) {
            case MILLPOND -> true;
            case TPE, FJP_FIFO -> area == Area.TASKS || area == Area.WAITS || area == Area.IO;
            case JBOSS -> area == Area.TASKS || area == Area.WAITS;
            case FJP_LIFO, JETTY -> area == Area.TASKS;
            case STPE, NETTY, KAFKA -> area == Area.TIMERS || area == Area.OBJECTS || area == Area.KEYED;
            case FJP_TIMER -> STPE.covers(area) && ScheduledExecutorService.class.isAssignableFrom(ForkJoinPool.class);
            case FIXED_CPUS, FIXED_64, FIXED_200, FIXED_500 -> area == Area.SIZING;
            case CACHED -> area == Area.SIZING || area == Area.IO;
            case FIXED_CHANNELS -> area == Area.IO;
            case SINGLE_THREAD, TPE_ARRAY, TPE_PRIORITY -> area == Area.GROUPS;
            case GUAVA_TPE, GUAVA_FJP -> area == Area.GROUPS || area == Area.KEYED;
            case HASHED, NETTY_TPE -> area == Area.KEYED;
            case VIRTUAL ->
                (area == Area.SIZING || area == Area.GROUPS)
                        && Runtime.version().feature() >= 21;
        };
    }

    public Tasks startTasks() {
        return switch (this) {
            case MILLPOND -> Tasks.of(Pool.create());
            case TPE -> Tasks.of(threadPoolExecutor(new LinkedBlockingQueue<>()));
            case FJP_FIFO -> Tasks.of(forkJoinPool(true));
            case FJP_LIFO -> Tasks.of(forkJoinPool(false));
            case JBOSS -> Tasks.of(enhancedQueueExecutor());
            case JETTY -> queuedThreadPool()::execute;
            default -> throw new IllegalArgumentException(this + " is not measured on tasks");
        };
    }

    public Timers startTimers() {
        return switch (this) {
            case MILLPOND -> new ExecutorTimers(Pool.create());
            case STPE -> new ExecutorTimers(scheduledThreadPoolExecutor());
            case FJP_TIMER -> new ExecutorTimers((ScheduledExecutorService) forkJoinPool(true));
            case NETTY, NETTY_TPE -> new NettyTimers();
            case KAFKA -> new KafkaTimers();
            default -> throw new IllegalArgumentException(this + " is not measured on timers");
        };
    }

    /** No thread is prestarted, so that the first tasks run while later threads are still starting. */
    public ExecutorService startCold() {
        return switch (this) {
            case MILLPOND -> Pool.create();
            case FIXED_CPUS -> Executors.newFixedThreadPool(THREADS);
            case FIXED_64 -> Executors.newFixedThreadPool(64);
            case FIXED_200 -> Executors.newFixedThreadPool(200);
            case FIXED_500 -> Executors.newFixedThreadPool(500);
            case CACHED -> Executors.newCachedThreadPool();
            case VIRTUAL -> virtualThreadPerTask();
            default -> throw new IllegalArgumentException(this + " is not measured on sizing");
        };
    }

    /** By reflection, as the suite is compiled for Java 17. */
    static ExecutorService virtualThreadPerTask() {
        try {
            return (ExecutorService)
                    Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Virtual threads need JDK 21, but this is " + Runtime.version(), e);
        }
    }

    static ThreadPoolExecutor threadPoolExecutor(BlockingQueue<Runnable> queue) {
        var pool = new ThreadPoolExecutor(THREADS, THREADS, 0, TimeUnit.SECONDS, queue);
        pool.prestartAllCoreThreads();
        return pool;
    }

    /** It has no way to prestart, so the warm-up starts its threads. */
    static ExecutorService forkJoinPool(boolean fifo) {
        return new ForkJoinPool(THREADS, ForkJoinPool.defaultForkJoinWorkerThreadFactory, null, fifo);
    }

    private static ExecutorService enhancedQueueExecutor() {
        var pool = new EnhancedQueueExecutor.Builder()
                .setCorePoolSize(THREADS)
                .setMaximumPoolSize(THREADS)
                .setQueueLimited(false) // Saves it a shared counter.
                .setRegisterMBean(false)
                .build();
        pool.prestartAllCoreThreads();
        return pool;
    }

    private static Executor queuedThreadPool() {
        var pool = new QueuedThreadPool(THREADS, THREADS);
        pool.setReservedThreads(0); // They serve only tryExecute, and would be taken from the workers.
        LifeCycle.start(pool);
        return pool;
    }

    private static ScheduledExecutorService scheduledThreadPoolExecutor() {
        var pool = new ScheduledThreadPoolExecutor(THREADS);
        pool.setRemoveOnCancelPolicy(true);
        pool.prestartAllCoreThreads();
        return pool;
    }
}
