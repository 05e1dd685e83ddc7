package dev.millpond.io;

import java.nio.channels.AsynchronousSocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * How one operation of an {@link Io} object ended.
 *
 * @param <A> the type of the attachment
 */
public sealed interface Completion<A extends @Nullable Object> permits Flight {
    /**
     * Returns what was attached to the operation, however it ended.
     *
     * @return the attachment
     */
    A attachment();

    /**
     * Returns why the operation failed.
     *
     * @return the failure, or null if it succeeded
     */
    @Nullable
    Throwable failure();

    /**
     * Returns what the operation gave.
     *
     * @return the count of bytes, the accepted channel, or whatever else the channel passed on; null after a connect or a failure
     */
    @Nullable
    Object result();

    /**
     * Returns how many bytes were read or written, which for a read may be fewer than the buffer had room for.
     *
     * @return the count, or -1 at the end of the stream
     * @throws IllegalStateException if the operation failed, which is then the cause, or was not a read or a write
     */
    long bytes();

    /**
     * Returns the connection that was accepted.
     *
     * @return its channel, which the callback must see closed
     * @throws IllegalStateException if the operation failed, which is then the cause, or was not an accept
     */
    AsynchronousSocketChannel accepted();

    /**
     * Returns whether the callback runs only to release things, because its object or group discarded what was pending. It has its
     * result or failure all the same.
     *
     * @return true after such a discard
     */
    boolean isCancelled();
}
