package dev.millpond.examples.echo;

import dev.millpond.CallbackSource;
import dev.millpond.Group;
import dev.millpond.Pool;
import dev.millpond.examples.Loopback;
import dev.millpond.io.Completion;
import dev.millpond.io.Io;
import dev.millpond.io.ServerIo;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.SocketAddress;
import java.nio.channels.AsynchronousChannelGroup;
import java.nio.channels.AsynchronousServerSocketChannel;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.LongAdder;

/** Echoes and logs whatever it is sent. All that it holds is in one group, so one close ends it. */
final class EchoServer {
    private static final int BACKLOG = 128;

    final Group group;
    final Duration idleLimit;
    final TrafficLog log;
    final Sidecar sidecar;
    final SocketAddress address;
    final LongAdder accepted = new LongAdder();
    final Set<CallbackSource> timedOut = ConcurrentHashMap.newKeySet();

    private final ServerIo<String> listener;

    EchoServer(Pool pool, Duration idleLimit, Path logFile) throws IOException {
        this.idleLimit = idleLimit;
        var channels = AsynchronousChannelGroup.withThreadPool(Io.executor(pool));
        group = pool.group("server").resource(channels::shutdown).build();
        log = new TrafficLog(group, logFile);
        sidecar = new Sidecar(group);

        listener = ServerIo.in(group, AsynchronousServerSocketChannel.open(channels), this::onAccepted);
        listener.channel().bind(Loopback.anyPort(), BACKLOG);
        address = listener.channel().getLocalAddress();
    }

    void start() throws IOException {
        sidecar.start();
        listener.accept("next");
    }

    private void onAccepted(ServerIo<String> self, Completion<String> accept) {
        if (accept.failure() instanceof ClosedChannelException) {
            return;
        }
        AsynchronousSocketChannel channel = accept.accepted();
        try {
            self.accept("next");
            new Connection(this, channel).start();
            accepted.increment();
        } catch (IOException | RejectedExecutionException goneOrClosing) {
            turnAway(channel);
        }
    }

    private static void turnAway(AsynchronousSocketChannel channel) {
        try {
            channel.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
