package dev.millpond;

import dev.millpond.internal.task.Host;
import dev.millpond.internal.task.Task;
import org.jspecify.annotations.Nullable;

/** A job with no delay. Without a timer's fields, fewer cache lines pass between submitter and worker. */
final class PlainJob<T extends @Nullable Object> extends Task implements TaskJob<T> {
    PlainJob(Host host, Object task, boolean isCallable) {
        super(host, task, isCallable);
    }

    @Override
    public long deadline() {
        return 0;
    }
}
