package dev.millpond.io;

import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.CompletionHandler;
import org.jspecify.annotations.Nullable;

/** Repeats a file's write that ends short, so that its operation completes only with the buffer empty. */
final class Writing implements CompletionHandler<Integer, @Nullable Object> {

    private final Flight<Integer, ?> flight;
    private final ByteBuffer buffer;
    private final AsynchronousFileChannel channel;
    private final long position;
    private int bytesDone;

    Writing(Operation<Integer> operation, AsynchronousFileChannel channel, ByteBuffer buffer, long position) {
        this.flight = (Flight<Integer, ?>) operation;
        this.channel = channel;
        this.buffer = buffer;
        this.position = position;
    }

    void writeRest() {
        channel.write(buffer, position + bytesDone, null, this);
    }

    @Override
    public void completed(Integer bytes, @Nullable Object unused) {
        bytesDone += bytes;
        if (!buffer.hasRemaining()) {
            flight.completed(bytesDone, null);
            return;
        }
        flight.noteInterrupt();
        try {
            writeRest();
        } catch (Throwable failure) {
            flight.failed(failure, null);
        }
    }

    @Override
    public void failed(Throwable failure, @Nullable Object unused) {
        flight.failed(failure, null);
    }
}
