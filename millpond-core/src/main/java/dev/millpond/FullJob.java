package dev.millpond;

import dev.millpond.internal.task.Outcome;
import dev.millpond.internal.task.Scene;
import dev.millpond.internal.worker.Deadlines.Deadline;
import dev.millpond.internal.worker.Engine;
import dev.millpond.internal.worker.Owner;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A job with {@link Terms} or an id: it restores its context, and ends at its time limits. */
sealed class FullJob<T extends @Nullable Object> extends GroupJob<T> permits PeriodicJob, AsyncJob {
    /** Who hears how a job ends. */
    enum Audience {
        FUTURE,
        /** It has an id, and its failures go to the error handler. */
        POSTER,
        /** It stands for a task given to {@code execute}, whose failures go there too. */
        NOBODY
    }

    /** With its id and a deadline, such a job takes the memory of this many more small tasks. */
    private static final int BULK = 2;

    final Terms terms;
    final long id;
    private final Group group;
    private final Audience audience;
    private final ContextHook.@Nullable Captured context;
    private final @Nullable Deadline queueLimit;

    /** Only the thread that runs the job, or ends it afterwards, touches this. */
    private @Nullable Deadline runLimit;

    /** Until then its id is unknown, since a job that may yet be refused cannot be cancelled. */
    private volatile boolean isAccepted;

    FullJob(Group group, Owner owner, Object task, boolean isCallable, Terms terms, Audience audience) {
        this(group, owner, task, isCallable, terms, audience, terms.capture());
    }

    FullJob(
            Group group,
            Owner owner,
            Object task,
            boolean isCallable,
            Terms terms,
            Audience audience,
            ContextHook.@Nullable Captured context) {
        super(owner, task, isCallable);
        this.group = group;
        this.terms = terms;
        this.audience = audience;
        this.context = context;
        this.id = audience == Audience.POSTER ? group.posts.nextId() : 0;
        boolean expires = terms.maxQueueWait() != NEVER && audience != Audience.NOBODY;
        this.queueLimit = expires ? new Deadline(owner.engine(), this::expireInQueue) : null;
    }

    boolean belongsTo(Group other) {
        return isAccepted && group.node.isWithin(other.node);
    }

    @Override
    void offering() {
        engine().backlog.intake.weigh(BULK);
        if (id != 0) {
            group.posts.add(this);
        }
    }

    @Override
    void accepted() {
        markAccepted();
        if (queueLimit != null) {
            long now = engine().now();
            engine().deadlines.arm(queueLimit, now, after(Math.max(now, deadline()), terms.maxQueueWait()));
        }
    }

    @Override
    void refused() {
        discard();
    }

    @Override
    public @Nullable Outcome execute(int runner, Scene scene) {
        // The supervisor may be late, and the task must not gain by that.
        if (queueLimit != null && queueLimit.deadline() <= engine().now()) {
            expireInQueue();
        }
        return super.execute(runner, scene);
    }

    @Override
    @SuppressWarnings("try") // The scope is only there to be closed.
    protected @Nullable Object invoke(Object task, boolean isCallable) throws Exception {
        markAccepted();
        disarm(queueLimit);
        if (terms.maxRunTime() != NEVER) {
            // An asynchronous task holds its loop until its stage ends, which may be just what the follow-up is to
            // bring about.
            runLimit = terms.limitRun(this, task, reportsFailure(), !(this instanceof AsyncJob));
        }
        try (AutoCloseable scope = context == null ? null : context.enter()) {
            return super.invoke(task, isCallable);
        }
    }

    private void markAccepted() {
        if (id != 0 && !isAccepted) {
            isAccepted = true;
        }
    }

    final void endRunLimit() {
        disarm(runLimit);
        runLimit = null;
    }

    @Override
    protected void left() {
        disarm(queueLimit);
        endRunLimit();
        engine().backlog.intake.weigh(-BULK);
        if (id != 0) {
            group.posts.remove(this);
        }
    }

    private void disarm(@Nullable Deadline limit) {
        if (limit != null) {
            engine().deadlines.disarm(limit);
        }
    }

    private void expireInQueue() {
        Owner.of(this)
                .expire(
                        () -> {
                            Object task = given();
                            Owner.of(this).freePlace(this);
                            if (task == null || !expireUnstarted()) {
                                return null;
                            }
                            host().withdraw(this);
                            return followUp(task, reportsFailure());
                        },
                        true);
    }

    @Override
    protected TimeoutException timeout(boolean started) {
        return terms.timeout(Owner.of(this), started);
    }

    @Override
    public boolean isHidden() {
        return audience == Audience.NOBODY;
    }

    @Override
    protected boolean reportsFailure() {
        return audience != Audience.FUTURE || isPeriodic() || super.reportsFailure();
    }

    final Engine engine() {
        return group.node.engine();
    }
}
