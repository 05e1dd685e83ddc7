package dev.millpond.io;

import dev.millpond.Group;
import dev.millpond.internal.group.Home;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The callback of a file. Any number of operations may be in flight, and they end in no promised order.
 *
 * @param <A> the type of the operations' attachments
 */
public sealed interface FileIo<A extends @Nullable Object> extends Io<A> permits IoSource.OfFile {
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
    static <A extends @Nullable Object> FileIo<A> in(
            Group group, AsynchronousFileChannel channel, BiConsumer<FileIo<A>, Completion<A>> callback) {
        var io = new IoSource.OfFile<A>(Home.of(group), channel, callback);
        io.join();
        return io;
    }

    /**
     * Returns the channel.
     *
     * @return the channel that it was made with
     */
    AsynchronousFileChannel channel();

    /**
     * Starts a read.
     *
     * @param buffer where the bytes go
     * @param position where in the file they begin
     * @param attachment what the callback is to get
     */
    default void read(ByteBuffer buffer, long position, A attachment) {
        this.<Integer>start(attachment, handler -> channel().read(buffer, position, null, handler));
    }

    /**
     * Starts to write all that remains in a buffer, as one operation.
     *
     * @param buffer the bytes
     * @param position where in the file they begin
     * @param attachment what the callback is to get
     */
    default void write(ByteBuffer buffer, long position, A attachment) {
        this.<Integer>start(attachment, operation -> new Writing(operation, channel(), buffer, position).writeRest());
    }
}
