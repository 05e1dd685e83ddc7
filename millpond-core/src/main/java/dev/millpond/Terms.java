package dev.millpond;

import static dev.millpond.internal.timer.TimerNode.NEVER;

import dev.millpond.internal.task.Task;
import dev.millpond.internal.timer.TimerNode;
import dev.millpond.internal.worker.Deadlines.Deadline;
import dev.millpond.internal.worker.Owner;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * What a task brings along besides its code. A group has one for all its tasks, and a {@link TaskBuilder} may change it for one.
 *
 * @param maxQueueWait in nanoseconds, or {@code NEVER}
 * @param maxRunTime in nanoseconds, or {@code NEVER}
 */
record Terms(
        @Nullable String name,
        long maxQueueWait,
        long maxRunTime,
        @Nullable ContextHook context) {
    static final Terms NONE = new Terms(null, NEVER, NEVER, null);

    /** Returns whether a job on these terms needs nothing done around it. */
    boolean isBare() {
        return name == null && maxQueueWait == NEVER && !wrapsRun();
    }

    boolean wrapsRun() {
        return maxRunTime != NEVER || context != null;
    }

    ContextHook.@Nullable Captured capture() {
        return context == null ? null : Objects.requireNonNull(context.capture(), "The context hook captured null");
    }

    /** Arms the limit on running time for a task that is starting. The arguments are as for {@link Task#followUp} and {@link Owner#expire}. */
    Deadline limitRun(Task task, Object given, boolean reports, boolean inOrder) {
        Owner owner = Owner.of(task);
        Deadline limit = new Deadline(
                owner.engine(),
                () -> owner.expire(() -> task.expireRunning() ? task.followUp(given, reports) : null, inOrder));
        long now = owner.now();
        owner.engine().deadlines.arm(limit, now, TimerNode.after(now, maxRunTime));
        return limit;
    }

    TimeoutException timeout(Owner owner, boolean started) {
        String limit = started
                ? " ran for longer than its maxRunTime of " + Duration.ofNanos(maxRunTime)
                : " did not start within its maxQueueWait of " + Duration.ofNanos(maxQueueWait);
        return new TimeoutException(owner.label() + ": a task" + limit);
    }

    Terms withName(String value) {
        return new Terms(value, maxQueueWait, maxRunTime, context);
    }

    Terms withMaxQueueWait(long value) {
        return new Terms(name, value, maxRunTime, context);
    }

    Terms withMaxRunTime(long value) {
        return new Terms(name, maxQueueWait, value, context);
    }

    Terms withContext(ContextHook value) {
        return new Terms(name, maxQueueWait, maxRunTime, value);
    }
}
