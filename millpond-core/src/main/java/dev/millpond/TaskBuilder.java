package dev.millpond;

import dev.millpond.FullJob.Audience;
import dev.millpond.internal.check.Arguments;
import dev.millpond.internal.group.Admission;
import dev.millpond.internal.group.Steering;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * The settings for one task, from {@link Group#task} or {@link Group#asyncTask}. Nothing runs until {@link #submit},
 * {@link #post}, {@link #put} or {@link #offer} is called, and each such call is a submission of its own.
 *
 * @param <T> the type of the task's result
 */
public final class TaskBuilder<T extends @Nullable Object> {
    enum Kind {
        RUNNABLE,
        CALLABLE,
        ASYNC
    }

    private final Group group;
    private final Object task;
    private final Kind kind;
    private Terms terms;
    private long delayNanos = Submissions.AT_ONCE;
    private long periodNanos;

    TaskBuilder(Group group, Object task, Kind kind) {
        this.group = group;
        this.task = Arguments.required(task);
        this.kind = kind;
        this.terms = group.terms;
    }

    /**
     * Names the task for the error handler and for reports.
     *
     * @param name any text that is not blank; by default the task's {@code toString()}
     * @return this builder
     */
    public TaskBuilder<T> name(String name) {
        terms = terms.withName(Arguments.text("name", name));
        return this;
    }

    /**
     * Replaces the group's {@link RulesBuilder#maxQueueWait} for this task.
     *
     * @param limit a positive time
     * @return this builder
     */
    public TaskBuilder<T> maxQueueWait(Duration limit) {
        terms = terms.withMaxQueueWait(Arguments.positiveNanos("maxQueueWait", limit));
        return this;
    }

    /**
     * Replaces the group's {@link RulesBuilder#maxRunTime} for this task.
     *
     * @param limit a positive time
     * @return this builder
     */
    public TaskBuilder<T> maxRunTime(Duration limit) {
        terms = terms.withMaxRunTime(Arguments.positiveNanos("maxRunTime", limit));
        return this;
    }

    /**
     * Delays the task, or its first run. A delayed task takes no room in the queue, so a capacity does not refuse it.
     *
     * @param delay the time from the submission; zero or less is no delay
     * @return this builder
     */
    public TaskBuilder<T> after(Duration delay) {
        delayNanos = Arguments.nanos("delay", delay);
        return this;
    }

    /**
     * Repeats the task until it is cancelled, starting after one period unless {@link #after} says otherwise. Its runs never
     * overlap and do not drift. Those that were missed are made as one. What a run throws goes to the error handler, and the
     * series goes on. A run that passes its {@link #maxRunTime} ends it.
     *
     * @param period a positive time
     * @return this builder
     * @throws IllegalStateException if the task is asynchronous
     */
    public TaskBuilder<T> every(Duration period) {
        if (kind == Kind.ASYNC) {
            throw new IllegalStateException("An asynchronous task cannot repeat; submit the next from its job's stage");
        }
        periodNanos = Arguments.positiveNanos("period", period);
        return this;
    }

    /**
     * Submits the task.
     *
     * @return its job
     * @throws RejectedExecutionException if the group is full or shut down
     */
    public Job<T> submit() {
        return group.submitted(job(Audience.FUTURE), firstDelay());
    }

    /**
     * Submits the task in return for an id. Its failures and time-outs go to the error handler.
     *
     * @return an id for {@link Group#cancel}, which is never zero and never used again in this pool
     * @throws RejectedExecutionException if the group is full or shut down
     */
    public long post() {
        return group.submitted(job(Audience.POSTER), firstDelay()).id;
    }

    /**
     * Submits the task, waiting for room if the group is full.
     *
     * @return its job
     * @throws RejectedExecutionException as {@link Group#put} does
     * @throws InterruptedException if the caller is interrupted; the task then never runs
     */
    public Job<T> put() throws InterruptedException {
        FullJob<T> job = job(Audience.FUTURE);
        Submissions.orThrow(Submissions.offer(group.node, job, firstDelay(), Admission.FOR_EVER));
        return job;
    }

    /**
     * Submits the task unless the group is full or shut down.
     *
     * @return its job, or nothing if it was refused
     */
    public Optional<Job<T>> offer() {
        FullJob<T> job = job(Audience.FUTURE);
        return Submissions.offer(group.node, job, firstDelay()) == null ? Optional.of(job) : Optional.empty();
    }

    /**
     * Submits the task, waiting a while for room if the group is full.
     *
     * @param patience how long to wait
     * @return its job, or nothing if there was no room in time or the group is shut down
     * @throws InterruptedException if the caller is interrupted; the task then never runs
     */
    public Optional<Job<T>> offer(Duration patience) throws InterruptedException {
        long nanos = Arguments.nanos("patience", patience);
        FullJob<T> job = job(Audience.FUTURE);
        return Submissions.offer(group.node, job, firstDelay(), nanos) == null ? Optional.of(job) : Optional.empty();
    }

    private long firstDelay() {
        return delayNanos == Submissions.AT_ONCE && periodNanos > 0 ? periodNanos : delayNanos;
    }

    private FullJob<T> job(Audience audience) {
        if (kind == Kind.ASYNC) {
            Steering.keepOrder(group.node);
            return new AsyncJob<>(group, group.node, task, terms, audience);
        }
        boolean isCallable = kind == Kind.CALLABLE;
        return periodNanos > 0
                ? new PeriodicJob<>(group, task, isCallable, terms, audience, periodNanos, PeriodicJob.Pace.STEADY)
                : new FullJob<>(group, group.owner(), task, isCallable, terms, audience);
    }
}
