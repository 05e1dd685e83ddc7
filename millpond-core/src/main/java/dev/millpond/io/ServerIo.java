package dev.millpond.io;

import dev.millpond.Group;
import dev.millpond.internal.group.Home;
import java.nio.channels.AsynchronousServerSocketChannel;
import java.nio.channels.AsynchronousSocketChannel;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The callback of a listening socket. The channel allows one accept in flight at a time.
 *
 * @param <A> the type of the operations' attachments
 */
public sealed interface ServerIo<A extends @Nullable Object> extends Io<A> permits IoSource.OfServer {
    /**
     * Binds a callback to a channel.
     *
     * @param group whose rules the callbacks keep
     * @param channel the channel, which the object then owns; if this throws, it stays the caller's
     * @param callback what runs once for each operation, and is given this object
     * @param <A> the type of the operations' attachments
     * @return the object, a member of the group until it is closed
     * @throws java.util.concurrent.RejectedExecutionException if the group is shut down
     */
    static <A extends @Nullable Object> ServerIo<A> in(
            Group group, AsynchronousServerSocketChannel channel, BiConsumer<ServerIo<A>, Completion<A>> callback) {
        var io = new IoSource.OfServer<A>(Home.of(group), channel, callback);
        io.join();
        return io;
    }

    /**
     * Returns the channel.
     *
     * @return the channel that it was made with
     */
    AsynchronousServerSocketChannel channel();

    /**
     * Starts to accept one connection.
     *
     * @param attachment what the callback is to get
     */
    default void accept(A attachment) {
        this.<AsynchronousSocketChannel>start(attachment, handler -> channel().accept(null, handler));
    }
}
