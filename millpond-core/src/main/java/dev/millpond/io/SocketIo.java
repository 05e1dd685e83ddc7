package dev.millpond.io;

import dev.millpond.Group;
import dev.millpond.internal.group.Home;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousSocketChannel;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The callback of one connection. It allows one read in flight at a time, and any number of writes. They hold no thread.
 *
 * @param <A> the type of the operations' attachments
 */
public sealed interface SocketIo<A extends @Nullable Object> extends Io<A> permits IoSource.OfSocket {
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
    static <A extends @Nullable Object> SocketIo<A> in(
            Group group, AsynchronousSocketChannel channel, BiConsumer<SocketIo<A>, Completion<A>> callback) {
        var io = new IoSource.OfSocket<A>(Home.of(group), channel, callback);
        io.join();
        return io;
    }

    /**
     * Returns the channel.
     *
     * @return the channel that it was made with
     */
    AsynchronousSocketChannel channel();

    /**
     * Starts to connect.
     *
     * @param remote where to
     * @param attachment what the callback is to get
     */
    default void connect(SocketAddress remote, A attachment) {
        this.<Void>start(attachment, handler -> channel().connect(remote, null, handler));
    }

    /**
     * Starts a read.
     *
     * @param buffer where the bytes go
     * @param attachment what the callback is to get
     */
    default void read(ByteBuffer buffer, A attachment) {
        this.<Integer>start(attachment, handler -> channel().read(buffer, null, handler));
    }

    /**
     * Starts to write all that remains in a buffer, as one operation. Any thread may do so at any time: writes go out whole and in the
     * order of the calls, and their callbacks are queued in that order. If one fails, so do those that wait behind it.
     *
     * @param buffer the bytes, which must be left alone until the callback
     * @param attachment what the callback is to get
     * @throws java.util.concurrent.RejectedExecutionException if other writes are waiting, and the pool is at its limit on its backlog
     */
    void write(ByteBuffer buffer, A attachment);
}
