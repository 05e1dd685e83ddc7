package dev.millpond.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.millpond.Group;
import dev.millpond.Pool;
import dev.millpond.support.Failures;
import dev.millpond.support.Fixture;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousChannelGroup;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.AsynchronousServerSocketChannel;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.Deque;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Makes loopback connections and a temporary file for a test, and closes them afterwards. */
abstract class IoFixture extends Fixture {
    /** The end that a test binds, and the end that it works by hand. */
    record Link(AsynchronousSocketChannel near, SocketChannel far) {
        void send(String text) throws IOException {
            far.write(bytes(text));
        }
    }

    final Pool pool = build(Pool.builder().name("io").threads(2, 2));
    final Group group = pool.group("server").build();
    final Completions<String> completions = new Completions<>();
    final Failures failures = new Failures();

    @TempDir
    Path folder;

    private final Deque<AutoCloseable> opened = new ConcurrentLinkedDeque<>();

    static ByteBuffer bytes(String text) {
        return ByteBuffer.wrap(text.getBytes(UTF_8));
    }

    static ByteBuffer room() {
        return ByteBuffer.allocate(64);
    }

    static InetSocketAddress anyLoopbackPort() {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    }

    final <C extends AutoCloseable> C closeLater(C closeable) {
        opened.push(closeable);
        return closeable;
    }

    final AsynchronousChannelGroup channelsOn(Group host) throws IOException {
        var channels = AsynchronousChannelGroup.withThreadPool(Io.executor(host));
        opened.push(channels::shutdownNow);
        return channels;
    }

    /** A connection in the JDK's default channel group. */
    final Link link() throws IOException, InterruptedException, ExecutionException {
        return link(null);
    }

    final Link link(AsynchronousChannelGroup channels) throws IOException, InterruptedException, ExecutionException {
        try (var listener = ServerSocketChannel.open().bind(anyLoopbackPort())) {
            var near = closeLater(AsynchronousSocketChannel.open(channels));
            near.connect(listener.getLocalAddress()).get();
            return new Link(near, closeLater(listener.accept()));
        }
    }

    final AsynchronousServerSocketChannel listener() throws IOException {
        return closeLater(AsynchronousServerSocketChannel.open()).bind(anyLoopbackPort());
    }

    /** An object with a read in flight, which ends when the far end sends. */
    final SocketIo<String> reading(Group home, Link link) {
        SocketIo<String> io = SocketIo.in(home, link.near(), completions::add);
        io.read(room(), "read");
        return io;
    }

    final Path path() {
        return folder.resolve("data");
    }

    /** The file's operations are done in the host, so pausing that keeps them in flight. */
    final AsynchronousFileChannel fileOn(Group host) throws IOException {
        return closeLater(AsynchronousFileChannel.open(path(), Set.of(CREATE, READ, WRITE), Io.executor(host)));
    }

    final Group paused(String name) {
        Group held = pool.group(name).build();
        held.pause();
        return held;
    }

    @AfterEach
    final void closeChannels() throws Exception {
        for (AutoCloseable closeable : opened) {
            closeable.close();
        }
    }
}
