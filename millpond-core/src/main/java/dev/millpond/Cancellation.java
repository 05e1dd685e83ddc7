package dev.millpond;

/** What a truthful cancel found. In a race with the task's start, it says what really happened. */
public enum Cancellation {
    /** This call cancelled the task, which was not running and will never start again. */
    CANCELLED,
    /** The task is running, and is left to finish without an interrupt. If it repeats, this run is its last. */
    RUNNING,
    /** The task had already ended or been cancelled, and none of it runs; or the id is unknown. */
    FINISHED
}
