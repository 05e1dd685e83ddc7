package dev.millpond;

/**
 * Carries a submitter's context, such as a logging or tracing scope, into its callbacks. Nothing else crosses over from a
 * submitter.
 */
@FunctionalInterface
public interface ContextHook {
    /**
     * Captures the calling thread's context, once for each submission, arming or I/O operation. What this throws goes to the submitter.
     *
     * @return the context
     */
    Captured capture();

    /** A context on its way to a callback. */
    @FunctionalInterface
    interface Captured {
        /**
         * Puts the context in force on the calling thread, before each run. If this throws, the run fails without starting.
         *
         * @return what puts back the thread's earlier context, and is closed after the run
         */
        AutoCloseable enter();
    }
}
