package dev.millpond;

/**
 * Whose tasks a free worker takes first. A lower priority that is waiting still gets about one start in 64, and no running
 * task is ever pre-empted.
 */
public enum Priority {
    /** Before all others. */
    HIGH,
    /** The default, and the priority of the pool's own tasks. */
    NORMAL,
    /** After all others. */
    LOW
}
