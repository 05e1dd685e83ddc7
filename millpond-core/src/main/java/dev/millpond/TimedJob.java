package dev.millpond;

import dev.millpond.internal.task.Host;
import dev.millpond.internal.timer.TimerNode;
import org.jspecify.annotations.Nullable;

/** A job with a deadline. */
final class TimedJob<T extends @Nullable Object> extends TimerNode implements TaskJob<T> {
    TimedJob(Host host, Object task, boolean isCallable) {
        super(host, task, isCallable);
    }
}
