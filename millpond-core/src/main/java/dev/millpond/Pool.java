package dev.millpond;

import static java.util.Objects.requireNonNull;

import dev.millpond.internal.task.Outcome;
import dev.millpond.internal.task.Task;
import dev.millpond.internal.timer.TimerNode;
import dev.millpond.internal.worker.Backlog;
import dev.millpond.internal.worker.Engine;
import dev.millpond.internal.worker.Settings;
import dev.millpond.internal.worker.ThreadMaker;
import dev.millpond.internal.worker.ThreadMaker.Origin;
import dev.millpond.internal.worker.Totals;
import dev.millpond.internal.worker.Tuning;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One pool of threads for tasks and timers. It keeps the whole contract of {@link ScheduledExecutorService}, and where
 * that leaves a choice it does what {@code ScheduledThreadPoolExecutor} does, unless a method here says otherwise.
 *
 * <p>An accepted task runs exactly once, on one of the pool's threads, unless it is cancelled. One thread's submissions
 * are taken in the order that it made them; in a pool of one thread, everyone's are. No timer fires early, and a
 * cancelled one is freed at once.
 *
 * <p>What a thread did before submitting a task <i>happens-before</i> the task, and the task happens-before a successful
 * {@code get}. Each run of a periodic task happens-before the next.
 *
 * <p>A submission throws {@link RejectedExecutionException} once the pool is shut down, and while it holds about one
 * unfinished task per 128 bytes of maximum heap.
 */
public final class Pool implements ScheduledExecutorService, AutoCloseable {
    private final Engine engine;
    private final boolean shared;
    private final long builtAt;

    private Pool(Settings settings, boolean shared) {
        this.engine = new Engine(settings);
        this.shared = shared;
        this.builtAt = engine.now();
        try {
            engine.start();
        } catch (Throwable failure) {
            close();
            throw new IllegalStateException(
                    engine.label() + " could not start its minimum of " + settings.minWorkers() + " threads", failure);
        }
    }

    /**
     * Makes a pool with the default settings. It starts no thread before it has work.
     *
     * @return the pool, ready for use
     */
    public static Pool create() {
        return builder().build();
    }

    /**
     * Starts to describe a pool.
     *
     * @return a builder with the default settings
     */
    public static Builder builder() {
        return new Builder();
    }

    /**
     * Returns the pool for callers that want none of their own. Its threads are daemons, so it never keeps the JVM alive,
     * and it ignores {@link #shutdown}, {@link #shutdownNow} and {@link #close}.
     *
     * @return the same pool every time
     */
    public static Pool shared() {
        return Shared.POOL;
    }

    private static final class Shared {
        static final Pool POOL =
                new Pool(builder().name("millpond-shared").daemon(true).settings(Origin.system()), true);
    }

    /** Runs a task once a worker is free. What it throws goes to the {@link ErrorHandler}. */
    @Override
    public void execute(Runnable task) {
        // A job handed back by shutdownNow is a plain Runnable here, and must not be taken for one of this pool's own.
        engine.submit(task instanceof Task ? task::run : required(task));
    }

    @Override
    public Job<?> submit(Runnable task) {
        return submitted(new PlainJob<@Nullable Void>(engine, required(task)));
    }

    @Override
    public <T extends @Nullable Object> Job<T> submit(Runnable task, T result) {
        return submit(Executors.callable(required(task), result));
    }

    @Override
    public <T extends @Nullable Object> Job<T> submit(Callable<T> task) {
        return submitted(new PlainJob<T>(engine, required(task)));
    }

    @Override
    public Job<?> schedule(Runnable task, long delay, TimeUnit unit) {
        return scheduled(new TimedJob<@Nullable Void>(engine, required(task)), nanos(delay, unit));
    }

    @Override
    public <T extends @Nullable Object> Job<T> schedule(Callable<T> task, long delay, TimeUnit unit) {
        return scheduled(new TimedJob<T>(engine, required(task)), nanos(delay, unit));
    }

    /** {@inheritDoc} A failure that ends the series also goes to the {@link ErrorHandler}. */
    @Override
    public Job<?> scheduleAtFixedRate(Runnable task, long initialDelay, long period, TimeUnit unit) {
        PeriodicJob job = new PeriodicJob(engine, required(task), positiveNanos("period", period, unit), true);
        return scheduled(job, nanos(initialDelay, unit));
    }

    /** {@inheritDoc} A failure that ends the series also goes to the {@link ErrorHandler}. */
    @Override
    public Job<?> scheduleWithFixedDelay(Runnable task, long initialDelay, long delay, TimeUnit unit) {
        PeriodicJob job = new PeriodicJob(engine, required(task), positiveNanos("delay", delay, unit), false);
        return scheduled(job, nanos(initialDelay, unit));
    }

    private <T extends @Nullable Object> Job<T> submitted(PlainJob<T> job) {
        engine.submit(job);
        return job;
    }

    private <T extends @Nullable Object> Job<T> scheduled(TimedJob<T> job, long delayNanos) {
        long now = engine.now();
        job.setStripe(Backlog.threadHash());
        job.setDeadline(TimerNode.after(now, Math.max(0, delayNanos)));
        if (delayNanos <= 0) {
            engine.submit(job);
        } else {
            engine.schedule(job, now);
        }
        return job;
    }

    @Override
    public <T extends @Nullable Object> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks)
            throws InterruptedException {
        return invokeAll(tasks, Invocations.UNTIMED, TimeUnit.NANOSECONDS);
    }

    @Override
    public <T extends @Nullable Object> List<Future<T>> invokeAll(
            Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit) throws InterruptedException {
        try (Invocations<T> call = new Invocations<>(engine, tasks, nanos(timeout, unit))) {
            return call.all();
        }
    }

    @Override
    public <T extends @Nullable Object> T invokeAny(Collection<? extends Callable<T>> tasks)
            throws InterruptedException, ExecutionException {
        try (Invocations<T> call = new Invocations<>(engine, tasks, Invocations.UNTIMED)) {
            return Invocations.resultOf(requireNonNull(call.any()));
        }
    }

    @Override
    public <T extends @Nullable Object> T invokeAny(
            Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        try (Invocations<T> call = new Invocations<>(engine, tasks, nanos(timeout, unit))) {
            Future<T> decider = call.any();
            if (decider == null) {
                throw new TimeoutException("No task succeeded within " + timeout + " " + unit);
            }
            return Invocations.resultOf(decider);
        }
    }

    /**
     * Refuses new tasks and cancels periodic ones. Every other accepted task still runs, a delayed one at its time, and
     * then the pool terminates. This does not wait.
     */
    @Override
    public void shutdown() {
        if (!shared) {
            engine.lifecycle.shutdown();
        }
    }

    /**
     * Refuses new tasks, interrupts running ones, and discards those that have not started. Each discarded task that has
     * or is a {@code Future} is cancelled, so that nobody waits for it in vain.
     *
     * @return the discarded tasks: those given to {@link #execute} as they were given, and the others as their jobs
     */
    @Override
    public List<Runnable> shutdownNow() {
        return shared ? new ArrayList<>() : engine.lifecycle.shutdownNow();
    }

    /**
     * Shuts the pool down and waits until it has terminated. After ten seconds it logs what it is waiting for. If the
     * caller is interrupted, it calls {@link #shutdownNow}, goes on waiting, and returns with the interrupt set.
     *
     * @throws IllegalStateException if it is called by one of the pool's own tasks
     */
    @Override
    public void close() {
        if (!shared) {
            Closing.close(engine, this::snapshot);
        }
    }

    @Override
    public boolean isShutdown() {
        return engine.lifecycle.isShutdown();
    }

    /** Returns whether the pool is shut down, every task has ended, and every thread of the pool has died. */
    @Override
    public boolean isTerminated() {
        return engine.crew.isTerminated();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return engine.crew.awaitTermination(nanos(timeout, unit));
    }

    /**
     * Returns the pool's name.
     *
     * @return the name that its threads and messages carry
     */
    public String name() {
        return engine.settings.name();
    }

    /**
     * Returns the stack size that was asked for.
     *
     * @return the workers' stack size in bytes, or 0 for the JVM's default
     */
    public long stackSize() {
        return engine.settings.threads().stackSize();
    }

    /**
     * Reads the pool's counts, without holding up its work.
     *
     * @return the counts
     */
    public Snapshot snapshot() {
        Totals totals = engine.totals;
        long completed = engine.backlog.ended(Outcome.COMPLETED);
        long failed = engine.backlog.ended(Outcome.FAILED);
        long cancelled = engine.backlog.ended(Outcome.CANCELLED);
        long expired = engine.backlog.ended(Outcome.EXPIRED);
        int busy = totals.busyWorkers();
        long scheduled = engine.backlog.scheduled();
        long accepted = engine.backlog.accepted();
        int workers = engine.workers();
        return new Snapshot(
                Duration.ofNanos(engine.now() - builtAt),
                workers,
                Math.min(busy, workers),
                Math.max(engine.peakWorkers(), workers),
                Math.max(0, accepted - completed - failed - cancelled - expired - scheduled - busy),
                scheduled,
                accepted,
                completed,
                failed,
                cancelled,
                expired,
                totals.refused());
    }

    @Override
    public String toString() {
        String phase = isTerminated() ? " (terminated) " : isShutdown() ? " (shut down) " : " ";
        return engine.label() + phase + snapshot();
    }

    private static <T> T required(T task) {
        return requireNonNull(task, "task must not be null");
    }

    private static long nanos(long amount, TimeUnit unit) {
        return requireNonNull(unit, "unit must not be null").toNanos(amount);
    }

    private static long positiveNanos(String setting, long amount, TimeUnit unit) {
        long nanos = nanos(amount, unit);
        if (nanos <= 0) {
            throw new IllegalArgumentException(setting + " must be positive, but is " + amount + " " + unit);
        }
        return nanos;
    }

    /** A pool's settings. A call that throws changes nothing, and one builder can build many pools. */
    public static final class Builder {
        private static final AtomicLong UNNAMED = new AtomicLong();

        private Tuning tuning = Tuning.standard();
        private @Nullable String name;
        private int minThreads;
        private @Nullable Integer maxThreads;
        private Duration keepAlive = Duration.ofSeconds(60);
        private boolean daemon;
        private int threadPriority = Thread.NORM_PRIORITY;
        private long stackSize;
        private @Nullable String threadSetting;
        private @Nullable ThreadFactory threadFactory;
        private @Nullable ErrorHandler errorHandler;
        private boolean reportJobFailures;

        private Builder() {}

        /**
         * Names the pool. Its workers are called {@code name-1}, {@code name-2} and so on.
         *
         * @param name any text that is not blank; by default {@code millpond-} and a number
         * @return this builder
         */
        public Builder name(String name) {
            check(!requireNonNull(name, "name must not be null").isBlank(), "name must not be blank", "'" + name + "'");
            this.name = name;
            return this;
        }

        /**
         * Bounds the number of workers. By default there are from none to one per processor, or to two on a single
         * processor. A pool whose maximum is 1 runs its tasks one at a time and in order.
         *
         * @param min how many are started by {@link #build} and never retire; 0 or more
         * @param max how many there may be; at least 1, and at least {@code min}
         * @return this builder
         */
        public Builder threads(int min, int max) {
            check(min >= 0, "threads: min must not be negative", min);
            check(max >= 1, "threads: max must be at least 1", max);
            check(min <= max, "threads: min must not be above max (" + max + ")", min);
            this.minThreads = min;
            this.maxThreads = max;
            return this;
        }

        /**
         * Sets how long a worker above the minimum stays idle before it retires. One stays while a timer is armed.
         *
         * @param keepAlive a positive time; by default 60 seconds
         * @return this builder
         */
        public Builder keepAlive(Duration keepAlive) {
            requireNonNull(keepAlive, "keepAlive must not be null");
            check(keepAlive.compareTo(Duration.ZERO) > 0, "keepAlive must be positive", keepAlive);
            this.keepAlive = keepAlive;
            return this;
        }

        /**
         * Sets whether the JVM may exit while the pool has work.
         *
         * @param daemon whether workers are daemon threads; by default they are not
         * @return this builder
         */
        public Builder daemon(boolean daemon) {
            this.daemon = daemon;
            this.threadSetting = "daemon(" + daemon + ")";
            return this;
        }

        /**
         * Sets the priority of the pool's threads.
         *
         * @param priority from {@link Thread#MIN_PRIORITY} to {@link Thread#MAX_PRIORITY}; by default normal
         * @return this builder
         */
        public Builder threadPriority(int priority) {
            check(
                    priority >= Thread.MIN_PRIORITY && priority <= Thread.MAX_PRIORITY,
                    "threadPriority must be from " + Thread.MIN_PRIORITY + " to " + Thread.MAX_PRIORITY,
                    priority);
            this.threadPriority = priority;
            this.threadSetting = "threadPriority(" + priority + ")";
            return this;
        }

        /**
         * Sets the workers' stack size.
         *
         * @param bytes the size, or 0, the default, for the JVM's own
         * @return this builder
         */
        public Builder stackSize(long bytes) {
            check(bytes >= 0, "stackSize must not be negative", bytes);
            this.stackSize = bytes;
            this.threadSetting = "stackSize(" + bytes + ")";
            return this;
        }

        /**
         * Has a factory make the workers. It then decides their names, daemon status, priority and stack size. It is never
         * called on a submitting thread, so its threads inherit nothing from one.
         *
         * @param factory the factory
         * @return this builder
         */
        public Builder threadFactory(ThreadFactory factory) {
            this.threadFactory = requireNonNull(factory, "threadFactory must not be null");
            return this;
        }

        /**
         * Sets who receives the failures that nobody would otherwise see.
         *
         * @param handler the handler; by default failures are logged
         * @return this builder
         */
        public Builder errorHandler(ErrorHandler handler) {
            this.errorHandler = requireNonNull(handler, "errorHandler must not be null");
            return this;
        }

        /**
         * Sets whether a failure that goes to a {@link Job} goes to the error handler as well.
         *
         * @param report by default false
         * @return this builder
         */
        public Builder reportJobFailures(boolean report) {
            this.reportJobFailures = report;
            return this;
        }

        Builder tuning(UnaryOperator<Tuning> change) {
            this.tuning = change.apply(tuning);
            return this;
        }

        /**
         * Makes the pool. Its threads take the calling thread's group and context class loader.
         *
         * @return the pool, ready for use
         * @throws IllegalStateException if the minimum of threads cannot be started, or if a thread factory was given
         *     together with a setting that is the factory's to decide
         */
        public Pool build() {
            return new Pool(settings(Origin.current()), false);
        }

        private Settings settings(Origin origin) {
            if (threadFactory != null && threadSetting != null) {
                throw new IllegalStateException(
                        threadSetting + " would have no effect beside threadFactory; set it in the factory");
            }
            String poolName = name != null ? name : "millpond-" + UNNAMED.incrementAndGet();
            return new Settings(
                    poolName,
                    minThreads,
                    maxThreads != null ? maxThreads : Math.max(2, tuning.processors()),
                    TimeUnit.NANOSECONDS.convert(keepAlive),
                    new ThreadMaker(poolName, origin, daemon, threadPriority, stackSize, threadFactory),
                    new FailureReporter(poolName, errorHandler),
                    reportJobFailures,
                    tuning);
        }

        private static void check(boolean holds, String rule, Object value) {
            if (!holds) {
                throw new IllegalArgumentException(rule + ", but is " + value);
            }
        }
    }
}
