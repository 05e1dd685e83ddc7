package dev.millpond;

import static dev.millpond.internal.check.Arguments.check;
import static java.util.Objects.requireNonNull;

import dev.millpond.internal.check.Arguments;
import dev.millpond.internal.worker.Limits;
import dev.millpond.internal.worker.Retuning;
import dev.millpond.internal.worker.Settings;
import dev.millpond.internal.worker.ThreadMaker;
import dev.millpond.internal.worker.ThreadMaker.Origin;
import dev.millpond.internal.worker.Tuning;
import java.time.Duration;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The settings for a {@link Pool}, from {@link Pool#builder}.  */
public final class PoolBuilder extends RulesBuilder<PoolBuilder> {
    private static final int DEFAULT_MAX_THREADS = 512;
    private static final AtomicLong UNNAMED = new AtomicLong();

    static {
        Retuning.provide((builder, change) -> ((PoolBuilder) builder).build(Origin.current(), false, change));
    }

    private Tuning tuning = Tuning.standard();
    private @Nullable String name;
    private Limits limits = new Limits(0, DEFAULT_MAX_THREADS);
    private long keepAliveNanos = TimeUnit.SECONDS.toNanos(60);
    private boolean daemon;
    private int threadPriority = Thread.NORM_PRIORITY;
    private long stackSize;
    private @Nullable String threadSetting;
    private @Nullable ThreadFactory threadFactory;

    PoolBuilder() {
        super(Terms.NONE, false);
    }

    /**
     * Names the pool. Its workers are called {@code name-1}, {@code name-2} and so on.
     *
     * @param name any text that is not blank; by default {@code millpond-} and a number
     * @return this builder
     */
    public PoolBuilder name(String name) {
        this.name = Arguments.text("name", name);
        return this;
    }

    /**
     * Bounds the number of workers. Between the bounds the pool sizes itself, and by default they are 0 and 512. A pool
     * that is built with a maximum of 1 runs its tasks one at a time and in order.
     *
     * @param min how many are started by {@link #build} and never retire; 0 or more
     * @param max how many there may be; at least 1, and at least {@code min}
     * @return this builder
     */
    public PoolBuilder threads(int min, int max) {
        this.limits = new Limits(min, max);
        return this;
    }

    /**
     * Sets how long a worker above the minimum stays idle before it retires. One stays while a timer is armed.
     *
     * @param keepAlive a positive time; by default 60 seconds
     * @return this builder
     */
    public PoolBuilder keepAlive(Duration keepAlive) {
        this.keepAliveNanos = Arguments.positiveNanos("keepAlive", keepAlive);
        return this;
    }

    /**
     * Sets whether the JVM may exit while the pool has work.
     *
     * @param daemon whether workers are daemon threads; by default they are not
     * @return this builder
     */
    public PoolBuilder daemon(boolean daemon) {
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
    public PoolBuilder threadPriority(int priority) {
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
    public PoolBuilder stackSize(long bytes) {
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
    public PoolBuilder threadFactory(ThreadFactory factory) {
        this.threadFactory = requireNonNull(factory, "threadFactory must not be null");
        return this;
    }

    PoolBuilder tuning(UnaryOperator<Tuning> change) {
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
        return build(Origin.current(), false, UnaryOperator.identity());
    }

    Pool build(Origin origin, boolean shared, UnaryOperator<Tuning> change) {
        return new Pool(this, settings(origin, change.apply(tuning)), shared);
    }

    private Settings settings(Origin origin, Tuning tuned) {
        if (threadFactory != null && threadSetting != null) {
            throw new IllegalStateException(
                    threadSetting + " would have no effect beside threadFactory; set it in the factory");
        }
        String poolName = name != null ? name : "millpond-" + UNNAMED.incrementAndGet();
        return new Settings(
                poolName,
                limits,
                keepAliveNanos,
                new ThreadMaker(poolName, origin, daemon, threadPriority, stackSize, threadFactory),
                new FailureReporter(errorHandler),
                reportJobFailures,
                tuned);
    }
}
