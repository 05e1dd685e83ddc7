package dev.millpond.io;

import dev.millpond.CallbackSource;
import dev.millpond.Group;
import dev.millpond.internal.group.Home;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A callback for the operations on one asynchronous channel: a {@link SocketIo}, a {@link ServerIo} or a {@link FileIo}.
 *
 * <p>Each operation yields exactly one callback, whether it succeeds, fails or is cancelled. Callbacks of different operations may
 * overlap, unless the group is a loop. An operation is <i>in flight</i> from just before it starts until its callback is queued. If
 * starting one throws, the caller gets the exception, and there is no callback.
 *
 * <p>The object owns its channel, and closes it when it is closed or its group shuts down. Operations in flight on a socket then
 * fail. Those on a file, a wait for a lock too, are let finish first, unless they have been cancelled.
 *
 * @param <A> the type of the operations' attachments
 */
public sealed interface Io<A extends @Nullable Object> extends CallbackSource
        permits SocketIo, ServerIo, FileIo, IoSource {
    /**
     * Makes an executor for an {@link AsynchronousChannelGroup#withThreadPool channel group} or an {@link AsynchronousFileChannel}, so
     * that their handlers run on the pool. It never rejects a task or lets one expire: once the group has terminated or been
     * forced to stop, its tasks run in the group above, and once the pool has, each on a temporary thread.
     *
     * <p>The JDK may run a handler inside the call that starts its operation, and so outside the group's rules; an I/O object's
     * callbacks always keep them. Do not give this to {@code withCachedThreadPool}, which submits tasks that never end.
     *
     * <p>Shutting it down, as a channel group does when it ends, leaves the group alone. It terminates once its own tasks are done.
     *
     * @param group whose limit, priority and error handler its tasks keep
     * @return a new executor
     */
    static ExecutorService executor(Group group) {
        return new CompletionExecutor(Home.of(group));
    }

    /**
     * Counts an operation as in flight, for a caller that starts it itself.
     *
     * @param attachment what its callback is to get
     * @param <V> the type of the operation's result
     * @return the handler to start it with
     */
    <V extends @Nullable Object> Operation<V> announce(A attachment);

    /**
     * Announces an operation and starts it, and withdraws it if that throws.
     *
     * @param attachment what its callback is to get
     * @param starter gives the handler to the channel
     * @param <V> the type of the operation's result
     */
    <V extends @Nullable Object> void start(A attachment, Consumer<Operation<V>> starter);

    /** Hands the channel back to the caller, so that no later close or shutdown closes it. They then wait for what is in flight. */
    void leaveChannelOpen();
}
