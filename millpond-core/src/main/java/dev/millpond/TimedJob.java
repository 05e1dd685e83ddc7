package dev.millpond;

import dev.millpond.internal.task.Host;
import dev.millpond.internal.timer.TimerNode;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** A job with a deadline. */
sealed class TimedJob<T extends @Nullable Object> extends TimerNode implements TaskJob<T> permits PeriodicJob {
    TimedJob(Host host, Callable<T> task) {
        super(host, task);
    }

    TimedJob(Host host, Runnable task) {
        super(host, task);
    }
}
