package dev.millpond;

import static dev.millpond.internal.check.Arguments.required;
import static dev.millpond.internal.timer.TimerNode.NEVER;

import dev.millpond.FullJob.Audience;
import dev.millpond.internal.group.Call;
import dev.millpond.internal.group.Home;
import dev.millpond.internal.group.Member;
import dev.millpond.internal.task.Task;
import dev.millpond.internal.worker.Deadlines.Deadline;
import dev.millpond.internal.worker.Owner;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Gives an object its group's {@link Terms}. */
final class GroupHome extends Home {
    private final Group group;

    GroupHome(Group group) {
        super(group.node);
        this.group = group;
    }

    @Override
    protected @Nullable Object capture() {
        return group.terms.capture();
    }

    @Override
    protected Runnable dress(Call call) {
        if (!group.terms.wrapsRun()) {
            return call;
        }
        FullJob<?> job = new FullJob<>(
                group, group.node, call, false, group.terms, Audience.NOBODY, (ContextHook.Captured) call.context);
        return offered(job);
    }

    @Override
    public Runnable task(Owner holder, Runnable task) {
        return group.terms.wrapsRun()
                ? offered(new FullJob<>(group, holder, required(task), false, group.terms, Audience.NOBODY))
                : Submissions.plain(task);
    }

    @Override
    public Member job(Owner holder, Callable<?> task, boolean isAsync) {
        Terms terms = group.terms;
        if (isAsync) {
            return offered(new AsyncJob<>(group, holder, required(task), terms, Audience.FUTURE));
        }
        return terms.wrapsRun()
                ? offered(new FullJob<>(group, holder, required(task), true, terms, Audience.FUTURE))
                : new GroupJob<>(holder, required(task), true);
    }

    @Override
    @SuppressWarnings("try") // The scope is only there to be closed.
    public @Nullable Object call(Task task, @Nullable Object context, Callable<?> code) throws Exception {
        Terms terms = group.terms;
        if (!terms.wrapsRun()) {
            return code.call();
        }
        Object given = terms.maxRunTime() == NEVER ? null : task.given();
        Deadline limit = given == null ? null : terms.limitRun(task, given, true, true);
        try (AutoCloseable scope = context == null ? null : ((ContextHook.Captured) context).enter()) {
            return code.call();
        } finally {
            if (limit != null) {
                engine().deadlines.disarm(limit);
            }
        }
    }

    @Override
    public TimeoutException ranTooLong() {
        return group.terms.timeout(group.node, true);
    }

    /** The job is never told that it was accepted, so no limit on its wait is armed. */
    private static FullJob<?> offered(FullJob<?> job) {
        job.offering();
        return job;
    }
}
