package dev.millpond;

import static dev.millpond.internal.timer.TimerNode.NEVER;

import java.util.Objects;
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
