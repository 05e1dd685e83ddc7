package dev.millpond.internal.task;

/** How an accepted task ended. Each task is counted under exactly one. */
public enum Outcome {
    COMPLETED,
    FAILED,
    CANCELLED,
    EXPIRED
}
