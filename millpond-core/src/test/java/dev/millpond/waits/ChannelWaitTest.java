package dev.millpond.waits;

import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.waits.Wakeup.Cause.CLOSED;
import static dev.millpond.waits.Wakeup.Cause.SIGNALLED;
import static dev.millpond.waits.Wakeup.Cause.TIMED_OUT;
import static java.nio.channels.SelectionKey.OP_ACCEPT;
import static java.nio.channels.SelectionKey.OP_CONNECT;
import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Waits for loopback sockets and pipes. */
class ChannelWaitTest extends WatchFixture {
    private static final InetSocketAddress ANY_LOOPBACK_PORT =
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    /** The two ends of a connection, neither of which blocks. */
    private record Connection(SocketChannel near, SocketChannel far) {}

    @Test
    void aServerIsSignalledWhenThereIsAConnectionToAccept() throws Exception {
        ServerSocketChannel server = server();
        server.configureBlocking(false);
        watch.arm(Waitable.of(server, OP_ACCEPT));
        assertThat(watch.isArmed()).isTrue();

        closeLater(SocketChannel.open(server.getLocalAddress()));

        wakeups.expect(SIGNALLED);
        assertThat(closeLater(server.accept()).isConnected()).isTrue();
    }

    @Test
    void aClientIsSignalledWhenItCanFinishConnecting() throws Exception {
        SocketChannel client = connectingTo(server());

        watch.arm(Waitable.of(client, OP_CONNECT));

        wakeups.expect(SIGNALLED);
        assertThat(client.finishConnect()).isTrue();
    }

    /** A {@code connect} may succeed at once, and a selector never reports that. */
    @Test
    void aClientThatIsAlreadyConnectedIsSignalled() throws Exception {
        Waitable connected = Waitable.of(connection().near(), OP_CONNECT);

        watch.arm(connected, Duration.ZERO);
        wakeups.expect(SIGNALLED);
        watch.arm(connected);
        wakeups.expect(SIGNALLED);
    }

    @Test
    void aClientThatHasNotFinishedConnectingCannotBeWatchedForReadingOrWriting() throws Exception {
        SocketChannel client = connectingTo(server());
        assumeTrue(client.isConnectionPending());

        for (int operation : List.of(OP_READ, OP_WRITE)) {
            assertThatIllegalStateException()
                    .isThrownBy(() -> watch.arm(Waitable.of(client, operation)))
                    .withMessageContaining("finishConnect()");
        }
        assertThat(watch.isArmed()).isFalse();
    }

    @Test
    void aChannelIsSignalledForAsLongAsItHasBytesToRead() throws Exception {
        Connection connection = connection();
        Waitable readable = Waitable.of(connection.near(), OP_READ);
        connection.far().write(ByteBuffer.allocate(2));

        for (int i = 0; i < 2; i++) {
            watch.arm(readable);
            wakeups.expect(SIGNALLED);
            assertThat(connection.near().read(ByteBuffer.allocate(1))).isOne();
        }

        watch.arm(readable, BRIEF);
        wakeups.expect(TIMED_OUT);
    }

    @Test
    void thePeersCloseIsASignalToReadTheEnd() throws Exception {
        Connection connection = connection();
        watch.arm(Waitable.of(connection.near(), OP_READ));

        connection.far().close();

        wakeups.expect(SIGNALLED);
        assertThat(connection.near().read(ByteBuffer.allocate(1))).isEqualTo(-1);
    }

    @Test
    void aFullPipeIsSignalledOnceThereIsRoomToWrite() throws Exception {
        Pipe pipe = pipe();
        pipe.sink().configureBlocking(false);
        ByteBuffer block = ByteBuffer.allocate(1 << 16);
        while (pipe.sink().write(block.clear()) > 0) {}
        Waitable writable = Waitable.of(pipe.sink(), OP_WRITE);
        watch.arm(writable, BRIEF);
        wakeups.expect(TIMED_OUT);

        watch.arm(writable);
        while (pipe.source().read(block.clear()) > 0) {}

        wakeups.expect(SIGNALLED);
    }

    @Test
    void readAndWriteWaitsOnOneChannelEndSeparately() throws Exception {
        Connection connection = connection();
        Waitable writable = Waitable.of(connection.near(), OP_WRITE);
        watch.arm(Waitable.of(connection.near(), OP_READ));

        listen(group, writable).expect(SIGNALLED);
        armed(group, writable, IGNORE).disarm();
        listen(group, writable).expect(SIGNALLED);
        assertThat(watch.isArmed()).isTrue();

        connection.far().write(ByteBuffer.allocate(1));
        wakeups.expect(SIGNALLED);
    }

    @Test
    void aCallbackThatArmsItsWatchAgainReadsAWholeStream() throws Exception {
        Pipe pipe = pipe();
        byte[] sent = new byte[100_000];
        new SplittableRandom(1).nextBytes(sent);
        ByteBuffer received = ByteBuffer.allocate(sent.length);
        var done = new CompletableFuture<byte[]>();
        armed(group, readable(pipe), wakeup -> {
            try {
                pipe.source().read(received.limit(Math.min(sent.length, received.position() + 500)));
                if (received.position() < sent.length) {
                    wakeup.watch().arm(wakeup.waitable());
                } else {
                    done.complete(received.array());
                }
            } catch (IOException failure) {
                done.completeExceptionally(failure);
            }
        });

        pipe.sink().write(ByteBuffer.wrap(sent));

        assertThat(done.get()).isEqualTo(sent);
    }

    @Test
    void closingAChannelEndsEachOfItsWaitsOnceAndNoOthers() throws Exception {
        Connection connection = connection();
        Waitable readable = Waitable.of(connection.near(), OP_READ);
        watch.arm(readable, AMPLE);
        List<Wakeups> others = List.of(listen(group, readable), listen(pool(0, 1), readable));
        Pipe pipe = pipe();
        Wakeups bystander = listen(group, readable(pipe));
        Wakeups peer = listen(group, Waitable.of(connection.far(), OP_READ));

        connection.near().close();

        wakeups.expect(CLOSED);
        for (Wakeups other : others) {
            other.expect(CLOSED);
        }
        peer.expect(SIGNALLED);
        assertThat(bystander.causes()).isEmpty();
        send(pipe);
        bystander.expect(SIGNALLED);
        assertNoMoreCallbacks();
    }

    @Test
    void aChannelThatIsAlreadyClosedEndsTheWaitAtOnce() throws Exception {
        Pipe pipe = pipe();
        pipe.source().close();

        watch.arm(readable(pipe));
        watch.arm(readable(pipe), Duration.ZERO);

        watch.drain();
        assertThat(wakeups.causes()).containsExactly(CLOSED, CLOSED);
    }

    @Test
    void aChannelCanBeMadeBlockingAsSoonAsItsLastWaitHasEnded() throws Exception {
        Pipe pipe = pipe();
        watch.arm(readable(pipe));
        watch.disarm();
        pipe.source().configureBlocking(true).configureBlocking(false);

        watch.arm(readable(pipe), BRIEF);
        wakeups.expect(TIMED_OUT);
        pipe.source().configureBlocking(true).configureBlocking(false);

        watch.arm(readable(pipe));
        send(pipe);
        wakeups.expect(SIGNALLED);
        assertThat(pipe.source().configureBlocking(true).isBlocking()).isTrue();
    }

    @Test
    void aDisarmedChannelLeavesTheSelectorSoThatClosingItFreesItsSocket() throws Exception {
        Pipe pipe = pipe();
        watch.arm(readable(pipe));
        assertThat(pipe.source().isRegistered()).isTrue();

        watch.disarm();

        eventually(() -> assertThat(pipe.source().isRegistered()).isFalse());
    }

    @Test
    void anInterruptedThreadCanArmAWatchWithoutClosingTheChannel() throws Exception {
        Pipe pipe = pipe();
        send(pipe);
        Thread.currentThread().interrupt();

        watch.arm(readable(pipe), Duration.ZERO);
        watch.arm(readable(pipe));

        assertThat(Thread.interrupted()).isTrue();
        wakeups.expect(SIGNALLED);
        wakeups.expect(SIGNALLED);
    }

    private ServerSocketChannel server() throws IOException {
        return closeLater(ServerSocketChannel.open()).bind(ANY_LOOPBACK_PORT);
    }

    private SocketChannel connectingTo(ServerSocketChannel server) throws IOException {
        SocketChannel client = closeLater(SocketChannel.open());
        client.configureBlocking(false);
        client.connect(server.getLocalAddress());
        return client;
    }

    private Connection connection() throws IOException {
        ServerSocketChannel server = server();
        SocketChannel near = closeLater(SocketChannel.open(server.getLocalAddress()));
        SocketChannel far = closeLater(server.accept());
        near.configureBlocking(false);
        far.configureBlocking(false);
        return new Connection(near, far);
    }
}
