package dev.millpond;

import java.time.Duration;

/**
 * An object that queues callbacks again and again: a {@link Work} item, an {@link Alarm}, a watch or an I/O object. It is a member
 * of its {@link Group}, which holds it until one of them is closed. Its callbacks keep the group's limit, priority, pause, context
 * and limit on running time. They are never refused, take none of the group's capacity, and never expire while pending. What they
 * throw goes to the {@link ErrorHandler}, and the object carries on. A group's objects take turns, with each other and with its tasks.
 *
 * <p>What a thread did before submitting or arming an object <i>happens-before</i> the callback, and the callback
 * happens-before a successful drain.
 *
 * <p>Submitting or arming a closed object throws {@link IllegalStateException}, or {@link
 * java.util.concurrent.RejectedExecutionException} if it was its group's shutdown that closed it. A callback that goes on to its
 * next step cannot help racing with a close. So once its own object is closed, such a refusal from an object of its group may end it, and is not reported. Any
 * thread may call any method.
 */
public interface CallbackSource extends AutoCloseable {
    /**
     * Waits until this object has no callback pending or running, and no I/O in flight. It stays open, and armed if it is.
     *
     * @throws IllegalStateException if it is called by one of the object's callbacks that has not {@linkplain
     *     Callback#disassociate disassociated}, or by a callback that the object's wait behind
     * @throws InterruptedException if the caller is interrupted
     */
    void drain() throws InterruptedException;

    /**
     * Does {@link #drain()} for at most the given time.
     *
     * @param patience how long to wait
     * @return whether the object fell idle in that time
     * @throws IllegalStateException if it is called by one of the object's callbacks that has not disassociated
     * @throws InterruptedException if the caller is interrupted
     */
    boolean drain(Duration patience) throws InterruptedException;

    /**
     * Discards the callbacks that have not started. The object stays open, and armed if it is. A watch gives back the signals
     * that they took. An I/O object discards none: those pending and in flight run, and are told that they were cancelled. Follow
     * this with {@link #drain()} to wait for the rest.
     *
     * @return how many were discarded
     */
    long discardPending();

    /**
     * Disarms the object and refuses further use, without waiting. Pending and running callbacks still finish. It may be repeated,
     * and called by a callback.
     */
    @Override
    void close();

    /**
     * Closes the object, discards its pending callbacks, and waits for the running ones without interrupting them. Whatever they
     * use can then be freed. A running callback that submits or arms its own object meanwhile does so to no effect. An I/O operation is refused.
     *
     * @throws IllegalStateException if it is called by one of the object's callbacks that has not disassociated; nothing has then changed
     * @throws InterruptedException if the caller is interrupted while it waits; the object is closed all the same
     */
    void discardAndClose() throws InterruptedException;

    /**
     * Returns whether the object is closed.
     *
     * @return true once it has been closed, or its group shut down
     */
    boolean isClosed();

    /**
     * Returns what the object is called in reports and logs.
     *
     * @return the name that it was given, or else its callback's {@code toString()}
     */
    String name();

    /**
     * Names the object.
     *
     * @param name any text that is not blank
     */
    void setName(String name);
}
