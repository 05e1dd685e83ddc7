package dev.millpond.examples.rpc;

import dev.millpond.Group;
import dev.millpond.io.Completion;
import dev.millpond.io.SocketIo;
import java.io.EOFException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousSocketChannel;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Either end of a connection that carries frames. */
final class Link {
    private enum Step {
        READ,
        WRITE,
        LAST_WRITE
    }

    /** Why the connection ended, at either end's wish or by a failure. */
    final CompletableFuture<Throwable> ended = new CompletableFuture<>();

    private final SocketIo<Step> socket;
    private final Consumer<Frame> receiver;
    private final ByteBuffer incoming = ByteBuffer.allocate(4_096 * Frame.BYTES);

    Link(Group group, AsynchronousSocketChannel channel, Consumer<Frame> receiver) {
        this.receiver = receiver;
        socket = SocketIo.in(group, channel, (self, done) -> onCompletion(done));
    }

    void start() {
        socket.read(incoming, Step.READ);
    }

    /** Any thread may send, since the socket queues its writes. */
    void send(Frame frame) {
        write(frame.toBuffer(), Step.WRITE);
    }

    /** Closes the connection, after the frames that have been sent. */
    void hangUp() {
        write(ByteBuffer.allocate(0), Step.LAST_WRITE);
    }

    private void write(ByteBuffer bytes, Step step) {
        try {
            socket.write(bytes, step);
        } catch (IllegalStateException closed) {
            end(closed);
        }
    }

    private void onCompletion(Completion<Step> done) {
        Throwable failure = done.failure();
        if (failure != null) {
            end(failure);
        } else if (done.attachment() == Step.LAST_WRITE || done.bytes() < 0) {
            end(new EOFException("The connection was closed"));
        } else if (done.attachment() == Step.READ) {
            receive();
        }
    }

    private void receive() {
        incoming.flip();
        while (incoming.remaining() >= Frame.BYTES) {
            receiver.accept(Frame.readFrom(incoming));
        }
        socket.read(incoming.compact(), Step.READ);
    }

    private void end(Throwable cause) {
        ended.complete(cause);
        socket.close();
    }
}
