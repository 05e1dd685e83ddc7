package dev.millpond;

/**
 * Receives the failures that nobody would otherwise see: those of executed, posted and periodic tasks and of objects' callbacks, their
 * time-outs included, and a failure to close a resource or to start a thread. The default logs them, and tells an {@link Thread.UncaughtExceptionHandler} if one is installed.
 */
@FunctionalInterface
public interface ErrorHandler {
    /**
     * Handles one failure, on the thread that met it or on another of the pool's. Several threads may call this at once. If it throws, both failures
     * are logged and the pool carries on.
     *
     * @param task the task and its group. Where there is no task, its name is {@code "closing its resource"} or
     *     {@code "starting a thread"}.
     * @param failure what the task threw
     */
    void onFailure(TaskInfo task, Throwable failure);
}
