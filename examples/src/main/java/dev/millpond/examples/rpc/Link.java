package dev.millpond.examples.rpc;

import dev.millpond.Group;
import dev.millpond.io.Completion;
import dev.millpond.io.SocketIo;
import java.io.EOFException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousSocketChannel;
import java.util.ArrayDeque;
import java.util.Queue;

/** Either end of a connection that carries frames. Its state belongs to its loop, where its listener runs too. */
final class Link {
    private static final int BUFFER_BYTES = 4_096 * Frame.BYTES;

    interface Listener {
        void onFrame(Frame frame);

        /** The connection has ended, at either end's wish or by a failure. Called once. */
        default void onEnd(Throwable cause) {}
    }

    private enum Step {
        READ,
        WRITE
    }

    private final Group loop;
    private final SocketIo<Step> socket;
    private final Listener listener;
    private final ByteBuffer incoming = ByteBuffer.allocate(BUFFER_BYTES);
    private final ByteBuffer outgoing = ByteBuffer.allocate(BUFFER_BYTES);
    private final Queue<Frame> outbox = new ArrayDeque<>();
    private boolean isWriting;
    private boolean isHangingUp;
    private boolean hasEnded;

    Link(Group parent, AsynchronousSocketChannel channel, Listener listener) {
        this.listener = listener;
        loop = parent.group("link").limit(1).build();
        socket = SocketIo.in(loop, channel, (self, done) -> onCompletion(done));
    }

    void start() {
        socket.read(incoming, Step.READ);
    }

    /** Any thread may send. A frame that is sent after the end is lost, as one just before it may be. */
    void send(Frame frame) {
        loop.offer(() -> {
            outbox.add(frame);
            flush();
        });
    }

    /** Closes the connection, after the frames that have been sent. */
    void hangUp() {
        loop.offer(() -> {
            isHangingUp = true;
            flush();
        });
    }

    /** A socket takes one write at a time, so the frames that pile up behind it share the next. */
    private void flush() {
        if (isWriting || socket.isClosed()) {
            return;
        }
        outgoing.clear();
        while (outgoing.hasRemaining() && !outbox.isEmpty()) {
            outbox.remove().writeTo(outgoing);
        }
        if (outgoing.flip().hasRemaining()) {
            isWriting = true;
            socket.write(outgoing, Step.WRITE);
        } else if (isHangingUp) {
            socket.close();
        }
    }

    private void onCompletion(Completion<Step> done) {
        Throwable failure = done.failure();
        if (failure != null) {
            end(failure);
        } else if (done.attachment() == Step.WRITE) {
            isWriting = false;
            flush();
        } else if (done.bytes() < 0) {
            end(new EOFException("The other end hung up"));
        } else {
            receive();
        }
    }

    private void receive() {
        incoming.flip();
        while (incoming.remaining() >= Frame.BYTES) {
            listener.onFrame(Frame.readFrom(incoming));
        }
        socket.read(incoming.compact(), Step.READ);
    }

    private void end(Throwable cause) {
        if (!hasEnded) {
            hasEnded = true;
            loop.shutdown(); // Closes the socket.
            listener.onEnd(cause);
        }
    }
}
