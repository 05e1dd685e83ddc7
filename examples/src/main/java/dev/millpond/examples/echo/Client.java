package dev.millpond.examples.echo;

import static java.nio.file.StandardOpenOption.WRITE;

import dev.millpond.Alarm;
import dev.millpond.examples.Loopback;
import dev.millpond.io.Completion;
import dev.millpond.io.SocketIo;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousSocketChannel;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** Sends a message, checks its echo and pauses, until the server hangs up. Each step starts the next, so none overlap. */
final class Client {
    private static final int LONGEST_MESSAGE = 700;
    private static final int MESSAGES_BEFORE_QUIET = 3;

    private enum Step {
        CONNECT,
        WRITE,
        READ
    }

    final int port;
    final boolean goesQuiet;
    final Script sent;
    final Script echoed;
    long wrongBytes;

    private final Clients clients;
    private final SocketIo<Step> socket;
    private final Alarm pause;
    private final ByteBuffer reply = ByteBuffer.allocate(LONGEST_MESSAGE);
    private int answered;
    private long sentAt;

    /** The server has heard from this client since then. */
    private long heardSince;

    Client(Clients clients, AsynchronousSocketChannel channel, boolean goesQuiet) throws IOException {
        this.clients = clients;
        this.goesQuiet = goesQuiet;
        socket = SocketIo.in(clients.group, channel, (self, done) -> onCompletion(done));
        pause = clients.group.alarm(this::send);
        channel.bind(Loopback.anyPort());
        port = ((InetSocketAddress) channel.getLocalAddress()).getPort();
        sent = new Script(port);
        echoed = new Script(port);
    }

    void connect(SocketAddress server) {
        heardSince = System.nanoTime();
        socket.connect(server, Step.CONNECT);
    }

    private void onCompletion(Completion<Step> done) {
        if (done.failure() != null || (done.attachment() == Step.READ && done.bytes() < 0)) {
            clients.onHangUp(this, Duration.ofNanos(System.nanoTime() - heardSince), answered > 0);
            return;
        }
        switch (done.attachment()) {
            case CONNECT -> send();
            case WRITE -> read();
            case READ -> check();
        }
    }

    private void send() {
        sentAt = System.nanoTime();
        socket.write(sent.next(1 + ThreadLocalRandom.current().nextInt(LONGEST_MESSAGE)), Step.WRITE);
    }

    private void read() {
        socket.read(reply.clear(), Step.READ);
    }

    private void check() {
        heardSince = sentAt;
        wrongBytes += echoed.countErrors(reply.flip());
        if (echoed.position() < sent.position()) {
            read();
            return;
        }
        if (++answered == 1) {
            clients.onFirstAnswer();
        }
        if (goesQuiet && answered >= MESSAGES_BEFORE_QUIET) {
            read(); // Only a hang-up ends this read.
        } else {
            pause.arm(clients.pause);
        }
    }
}
