package dev.millpond;

import dev.millpond.internal.task.Host;
import dev.millpond.internal.task.Task;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** A job with no delay. Without a timer's fields, fewer cache lines pass between submitter and worker. */
final class PlainJob<T extends @Nullable Object> extends Task implements TaskJob<T> {
    PlainJob(Host host, Callable<T> task) {
        super(host, task);
    }

    PlainJob(Host host, Runnable task) {
        super(host, task);
    }

    @Override
    public long deadline() {
        return 0;
    }
}
