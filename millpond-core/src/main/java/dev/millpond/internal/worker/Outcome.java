package dev.millpond.internal.worker;

/** How an accepted task ended. Each task is counted under exactly one. */
public enum Outcome {
    COMPLETED,
    FAILED,
    CANCELLED,
    EXPIRED
}
