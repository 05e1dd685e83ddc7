package dev.millpond.internal.worker;

import org.jspecify.annotations.Nullable;

/** Where the failures go that have no Future. */
public interface Failures {
    /** Reports what a user's task threw. */
    void taskFailed(Owner owner, @Nullable Object job, Object task, Throwable failure);

    /** Reports why a thread could not be started, which is in the log already. */
    void threadFailed(Owner owner, Throwable failure);
}
