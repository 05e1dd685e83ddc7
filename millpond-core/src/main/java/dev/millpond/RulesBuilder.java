package dev.millpond;

import dev.millpond.internal.check.Arguments;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The settings that a pool and a group have in common. A group starts with its parent's, and counts against its parent's
 * limit and capacity as well as its own. A call that throws changes nothing, and one builder can build many times.
 *
 * @param <B> the kind of builder
 */
public abstract sealed class RulesBuilder<B extends RulesBuilder<B>> permits PoolBuilder, GroupBuilder {
    int limit = Group.UNLIMITED;
    int capacity = Group.UNLIMITED;
    Terms terms;

    @Nullable
    ErrorHandler errorHandler;

    boolean reportJobFailures;

    RulesBuilder(Terms terms, boolean reportJobFailures) {
        this.terms = terms;
        this.reportJobFailures = reportJobFailures;
    }

    /**
     * Bounds how many callbacks run at once. A limit of 1 makes a loop, whose tasks run in the order that they were submitted,
     * and whose timers run by deadline. Each sees what the one before did.
     *
     * @param limit at least 1; by default {@link Group#UNLIMITED}
     * @return this builder
     */
    public B limit(int limit) {
        this.limit = Arguments.limit(limit);
        return self();
    }

    /**
     * Bounds how many tasks wait to start. Delayed and periodic tasks are never refused for it. With a capacity of 0, a task is
     * accepted only if it can start.
     *
     * @param capacity 0 or more; by default {@link Group#UNLIMITED}
     * @return this builder
     */
    public B capacity(int capacity) {
        this.capacity = Arguments.capacity(capacity);
        return self();
    }

    /**
     * Bounds how long a task waits to start, from when it is due. Past that it never runs, and its job fails with a
     * {@link java.util.concurrent.TimeoutException}, even while every worker is blocked. Periodic tasks do not expire. Nor do
     * those that have no job or id, since someone may be waiting for them unseen.
     *
     * @param limit a positive time; by default none, as with {@code ChronoUnit.FOREVER.getDuration()}
     * @return this builder
     */
    public B maxQueueWait(Duration limit) {
        terms = terms.withMaxQueueWait(Arguments.positiveNanos("maxQueueWait", limit));
        return self();
    }

    /**
     * Bounds how long each run of a task takes. Past that it is interrupted, and its job fails with a
     * {@link java.util.concurrent.TimeoutException}, even while every worker is blocked. It keeps its place under the limit until
     * it returns.
     *
     * @param limit a positive time; by default none, as with {@code ChronoUnit.FOREVER.getDuration()}
     * @return this builder
     */
    public B maxRunTime(Duration limit) {
        terms = terms.withMaxRunTime(Arguments.positiveNanos("maxRunTime", limit));
        return self();
    }

    /**
     * Has each submitter's context carried into its task.
     *
     * @param hook what captures and restores it
     * @return this builder
     */
    public B context(ContextHook hook) {
        terms = terms.withContext(Arguments.present("context", hook));
        return self();
    }

    /**
     * Sets who receives the failures that nobody would otherwise see.
     *
     * @param handler the handler; by default failures are logged
     * @return this builder
     */
    public B errorHandler(ErrorHandler handler) {
        this.errorHandler = Arguments.present("errorHandler", handler);
        return self();
    }

    /**
     * Sets whether a failure that goes to a {@link Job} goes to the error handler as well.
     *
     * @param report by default false
     * @return this builder
     */
    public B reportJobFailures(boolean report) {
        this.reportJobFailures = report;
        return self();
    }

    @SuppressWarnings("unchecked")
    private B self() {
        return (B) this;
    }
}
