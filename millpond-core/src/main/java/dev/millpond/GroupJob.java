package dev.millpond;

import dev.millpond.internal.group.Member;
import dev.millpond.internal.task.Host;
import org.jspecify.annotations.Nullable;

/** A job that a group can hold. */
sealed class GroupJob<T extends @Nullable Object> extends Member implements TaskJob<T> permits FullJob {
    GroupJob(Host host, Object task, boolean isCallable) {
        super(host, task, isCallable);
    }

    /** Is called before the job is offered. */
    void offering() {}

    /** Is called once the job has been accepted, by when it may have started or ended. */
    void accepted() {}

    void refused() {}
}
