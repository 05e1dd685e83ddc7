package dev.millpond;

import static dev.millpond.internal.check.Arguments.nanos;

import dev.millpond.internal.group.Node;
import dev.millpond.internal.group.Rules;
import dev.millpond.internal.group.Steering;
import dev.millpond.internal.queue.Ranking;
import dev.millpond.internal.timer.Timers.Claim;
import dev.millpond.internal.worker.Discards;
import dev.millpond.internal.worker.Engine;
import dev.millpond.internal.worker.Limits;
import dev.millpond.internal.worker.Settings;
import dev.millpond.internal.worker.Stop;
import dev.millpond.internal.worker.ThreadMaker.Origin;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One set of threads for tasks and timers, and the outermost {@link Group}.
 *
 * <p>While a pool has no limit, capacity or pause, its tasks and its groups' share no lock. The first of those, whenever it is
 * set, puts them all under one for good. Where speed matters, set such rules on a group.
 */
public final class Pool extends Group {
    private final Engine engine;
    private final boolean shared;

    /** Whether the pool was built without anything that its tasks must pass through. */
    private final boolean bare;

    Pool(PoolBuilder builder, Settings settings, boolean shared) {
        super(root(builder, settings), builder.terms, new Posts());
        this.engine = node.engine();
        engine.face = this;
        this.shared = shared;
        this.bare = terms.isBare() && node.isDirect();
        try {
            engine.hiring.startMinimum();
        } catch (Throwable failure) {
            close();
            throw minimumNotStarted(minThreads(), failure);
        }
    }

    private static Node root(PoolBuilder builder, Settings settings) {
        Rules rules = new Rules(
                new Engine(settings),
                Ranking.NORMAL,
                settings.failures(),
                settings.reportsJobFailures(),
                false,
                false,
                null,
                null);
        return Steering.root(rules, builder.limit, builder.capacity);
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
     * and it ignores every shutdown and close. Since others rely on it, it throws {@link UnsupportedOperationException} if it is paused,
     * given a limit or a capacity, or told to discard its tasks. Its groups can do all of that.
     *
     * @return the same pool every time
     */
    public static Pool shared() {
        return Shared.POOL;
    }

    private static final class Shared {
        static final Pool POOL =
                builder().name("millpond-shared").daemon(true).build(Origin.system(), true, UnaryOperator.identity());
    }

    @Override
    public void execute(Runnable task) {
        if (!bare || !engine.offer(Submissions.plain(task))) {
            super.execute(task);
        }
    }

    /** Tries the smallest job that will do. Whatever the engine turns away goes the general way, which knows why. */
    @Override
    <T extends @Nullable Object> TaskJob<T> submit(Object task, boolean isCallable, long delayNanos) {
        if (bare && delayNanos == Submissions.AT_ONCE) {
            PlainJob<T> job = new PlainJob<>(engine, task, isCallable);
            if (engine.offer(job)) {
                return job;
            }
        } else if (bare && node.isDirect()) {
            TimedJob<T> job = new TimedJob<>(engine, task, isCallable);
            long now = Submissions.stamp(node, job, delayNanos);
            if (delayNanos == 0 ? engine.offer(job) : engine.arm(job, now, Claim.NEW)) {
                return job;
            }
        }
        return super.submit(task, isCallable, delayNanos);
    }

    @Override
    List<Discards.Item> stop(Stop stop) {
        return shared ? List.of() : super.stop(stop);
    }

    @Override
    Node steerable() {
        if (shared) {
            throw new UnsupportedOperationException(
                    "Others rely on the shared pool; make a group of it, and steer that");
        }
        return node;
    }

    @Override
    public void close() {
        if (!shared) {
            super.close();
        }
    }

    @Override
    public CloseReport close(Duration grace) {
        return shared ? new CloseReport(List.of(), List.of(), List.of()) : super.close(grace);
    }

    @Override
    public CloseReport discardAndClose() {
        return shared ? close(Duration.ZERO) : super.discardAndClose();
    }

    @Override
    public boolean isShutdown() {
        return engine.lifecycle.isShutdown();
    }

    /** Returns whether the pool is shut down, every task and group has ended, and every platform thread of the pool has died. */
    @Override
    public boolean isTerminated() {
        return engine.crew.isTerminated();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return engine.crew.awaitTermination(nanos(timeout, unit));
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
            engine.rebounding.setLimits(limits);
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

    /** Reads the counts of the pool and all its groups, without holding up their work. */
    @Override
    public Snapshot snapshot() {
        return Snapshots.ofPool(engine);
    }

    private IllegalStateException minimumNotStarted(int min, Throwable cause) {
        return new IllegalStateException(engine.label() + " could not start its minimum of " + min + " threads", cause);
    }
}
