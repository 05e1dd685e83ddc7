package dev.millpond.bench.contender;

import dev.millpond.Pool;
import dev.millpond.io.Completion;
import dev.millpond.io.Io;
import dev.millpond.io.SocketIo;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousChannelGroup;
import java.nio.channels.AsynchronousServerSocketChannel;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.CompletionHandler;
import java.nio.channels.SocketChannel;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/** A server on the loopback interface that sends back what it reads. A connection that fails stops, which fails the trial. */
public final class EchoServer {
    private static final int BUFFER_BYTES = 1_024;

    /** Set if connections are served by I/O objects, and not by plain handlers. */
    private final @Nullable Pool objectsIn;

    private final AsynchronousServerSocketChannel listener;

    public EchoServer(Contender contender, boolean withObjects) throws IOException {
        Pool pool = contender == Contender.MILLPOND ? Pool.create() : null;
        this.objectsIn = withObjects ? pool : null;
        this.listener = AsynchronousServerSocketChannel.open(
                        pool == null
                                ? channelsOn(contender)
                                : AsynchronousChannelGroup.withThreadPool(Io.executor(pool)))
                .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    }

    private static AsynchronousChannelGroup channelsOn(Contender contender) throws IOException {
        return switch (contender) {
            case TPE ->
                AsynchronousChannelGroup.withThreadPool(Contender.threadPoolExecutor(new LinkedBlockingQueue<>()));
            case FJP_FIFO -> AsynchronousChannelGroup.withThreadPool(Contender.forkJoinPool(true));
            case CACHED ->
                AsynchronousChannelGroup.withCachedThreadPool(Executors.newCachedThreadPool(), Contender.THREADS);
            case FIXED_CHANNELS ->
                AsynchronousChannelGroup.withFixedThreadPool(Contender.THREADS, Executors.defaultThreadFactory());
            default -> throw new IllegalArgumentException(contender + " is not measured on I/O");
        };
    }

    /** Opens a connection, and returns the client's end, which is blocking. */
    public SocketChannel connect() throws IOException, InterruptedException, ExecutionException {
        SocketChannel client =
                SocketChannel.open(listener.getLocalAddress()).setOption(StandardSocketOptions.TCP_NODELAY, true);
        AsynchronousSocketChannel served = listener.accept().get().setOption(StandardSocketOptions.TCP_NODELAY, true);
        (objectsIn == null ? new OnHandlers(served) : new OnObject(objectsIn, served)).read();
        return client;
    }

    private abstract static class Connection {
        final ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_BYTES);

        abstract void read();

        abstract void write();

        final void goOn(boolean hasRead, long bytes) {
            if (hasRead && bytes >= 0) {
                buffer.flip();
                write();
            } else if (!hasRead && buffer.hasRemaining()) {
                write();
            } else if (!hasRead) {
                buffer.clear();
                read();
            }
        }
    }

    private static final class OnObject extends Connection {
        private final SocketIo<Boolean> io;

        OnObject(Pool pool, AsynchronousSocketChannel channel) {
            this.io = SocketIo.in(pool, channel, (io, done) -> completed(done));
        }

        private void completed(Completion<Boolean> done) {
            if (done.failure() == null) {
                goOn(done.attachment(), done.bytes());
            }
        }

        @Override
        void read() {
            io.read(buffer, true);
        }

        @Override
        void write() {
            io.write(buffer, false);
        }
    }

    private static final class OnHandlers extends Connection implements CompletionHandler<Integer, Boolean> {
        private final AsynchronousSocketChannel channel;

        OnHandlers(AsynchronousSocketChannel channel) {
            this.channel = channel;
        }

        @Override
        public void completed(Integer bytes, Boolean hasRead) {
            goOn(hasRead, bytes);
        }

        @Override
        public void failed(Throwable failure, Boolean hasRead) {}

        @Override
        void read() {
            channel.read(buffer, true, this);
        }

        @Override
        void write() {
            channel.write(buffer, false, this);
        }
    }
}
