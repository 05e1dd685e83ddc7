package dev.millpond;

import java.util.Optional;
import java.util.OptionalLong;

/**
 * A running task, or a running callback of an object, as it sees itself. It comes from {@link Group#currentCallback}. Every method
 * throws {@link IllegalStateException} on another thread, and once the callback has returned.
 */
public sealed interface Callback permits RunningCallback {
    /**
     * Returns where the callback runs.
     *
     * @return the group or pool that it was submitted to, or whose member its object is
     */
    Group group();

    /**
     * Returns the task's id.
     *
     * @return the id, or nothing if it was not posted
     */
    OptionalLong id();

    /**
     * Returns what the task or the object is called.
     *
     * @return the name, or nothing if it was given none
     */
    Optional<String> name();

    /**
     * Returns the object that queued the callback.
     *
     * @return the object, or nothing for a task
     */
    Optional<CallbackSource> source();

    /**
     * Returns how many more of an alarm's due times this run stands for, after a slow run, a stall or a sleep.
     *
     * @return 0 if none was missed, or if this is not an alarm's callback. A calendar's are counted up to 10,000.
     */
    long missedTicks();

    /**
     * Says that the callback may take long, so that the pool makes up for it with another worker at once.
     *
     * @return whether another worker is free or could be started
     */
    boolean mayRunLong();

    /**
     * Has the callback's object treat it as finished. The object's drains no longer wait for it, so it may drain the object itself,
     * and the object's next callback may start. The group and the pool still wait for it. Repeating this, or calling it in a task, a keyed one too,
     * does nothing.
     */
    void disassociate();

    /**
     * Registers something to close on this thread once the callback has returned or thrown, and before a drain or its job says
     * so. The last one registered is closed first, after any {@link ContextHook}'s context has been left. What one throws goes to the {@link ErrorHandler}, and the others still run.
     *
     * @param action such as {@code lock::unlock}
     */
    void onReturn(AutoCloseable action);
}
