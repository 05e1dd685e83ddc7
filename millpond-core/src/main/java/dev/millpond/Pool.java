package dev.millpond;

import static java.util.Objects.requireNonNull;

import dev.millpond.internal.task.Outcome;
import dev.millpond.internal.task.Task;
import dev.millpond.internal.timer.TimerNode;
import dev.millpond.internal.worker.Backlog;
import dev.millpond.internal.worker.Engine;
import dev.millpond.internal.worker.Limits;
import dev.millpond.internal.worker.Settings;
import dev.millpond.internal.worker.ThreadMaker.Origin;
import dev.millpond.internal.worker.Totals;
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
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One pool of threads for tasks and timers. It keeps the whole contract of {@link ScheduledExecutorService}, and where
 * that leaves a choice it does what {@code ScheduledThreadPoolExecutor} does, unless a method here says otherwise.
 *
 * <p>An accepted task runs exactly once, on one of the pool's threads, unless it is cancelled. One thread's submissions
 * are taken in the order that it made them; in a pool of one thread, everyone's are. No timer fires early, and a
 * cancelled one is freed at once.
 *
 * <p>A task may block, or wait for another of the same pool. If the pool is at its maximum with no worker free, an untimed
 * {@code get}, {@code invokeAll} or {@code invokeAny} runs the task that it waits for itself. In a pool of one thread that
 * would break the order, so the wait throws {@link IllegalStateException}.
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

    Pool(Settings settings, boolean shared) {
        this.engine = new Engine(settings);
        this.shared = shared;
        this.builtAt = engine.now();
        try {
            engine.hiring.startMinimum();
        } catch (Throwable failure) {
            close();
            throw minimumNotStarted(settings.limits().min(), failure);
        }
    }

    /**
     * Makes a pool with the default settings. It starts no thread before it has work, runs about one computation per
     * processor, and adds workers while others are blocked, up to 512.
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
    public static PoolBuilder builder() {
        return new PoolBuilder();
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
    @SuppressWarnings("UnnecessaryMethodReference")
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
     * Returns the lower bound on the workers.
     *
     * @return how many workers never retire
     */
    public int minThreads() {
        return engine.limits().min();
    }

    /**
     * Returns the upper bound on the workers.
     *
     * @return how many workers there may be
     */
    public int maxThreads() {
        return engine.limits().max();
    }

    /**
     * Changes the bounds on the workers. A higher minimum is started before this returns, by the calling thread. Under
     * a lower maximum, workers retire as they come free, and none is interrupted.
     *
     * <p>Only a pool that has never been allowed a second thread keeps the order of different threads' submissions.
     *
     * @param min how many never retire; 0 or more
     * @param max how many there may be; at least 1, and at least {@code min}
     * @throws IllegalStateException if the minimum cannot be started; the bounds then stay as they were
     */
    public void setThreads(int min, int max) {
        Limits limits = new Limits(min, max);
        try {
            engine.hiring.setLimits(limits);
        } catch (Throwable failure) {
            throw minimumNotStarted(min, failure);
        }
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
        int running = busy + totals.nestedTasks();
        long scheduled = engine.backlog.scheduled();
        long accepted = engine.backlog.accepted();
        int workers = engine.workers();
        return new Snapshot(
                Duration.ofNanos(engine.now() - builtAt),
                workers,
                Math.min(busy, workers),
                Math.max(engine.peakWorkers(), workers),
                Math.max(0, accepted - completed - failed - cancelled - expired - scheduled - running),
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

    private IllegalStateException minimumNotStarted(int min, Throwable cause) {
        return new IllegalStateException(engine.label() + " could not start its minimum of " + min + " threads", cause);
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
}
