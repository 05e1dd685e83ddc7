package dev.millpond.examples.echo;

import dev.millpond.Alarm;
import dev.millpond.Group;
import dev.millpond.io.Completion;
import dev.millpond.io.SocketIo;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousSocketChannel;

/** The server's end of a connection. It has a loop of its own, so its alarm never rings in the middle of another callback. */
final class Connection {
    private enum Step {
        READ,
        WRITE
    }

    private final EchoServer server;
    private final int port;
    private final Group loop;
    private final SocketIo<Step> socket;
    private final Alarm idle;
    private final ByteBuffer buffer = ByteBuffer.allocate(512);

    Connection(EchoServer server, AsynchronousSocketChannel channel) throws IOException {
        this.server = server;
        port = ((InetSocketAddress) channel.getRemoteAddress()).getPort();
        loop = server.group.group("port " + port).limit(1).build();
        socket = SocketIo.in(loop, channel, (self, done) -> onCompletion(done));
        idle = loop.alarm(this::onIdle);
    }

    void start() {
        loop.execute(() -> {
            idle.arm(server.idleLimit);
            socket.read(buffer, Step.READ);
        });
    }

    private void onCompletion(Completion<Step> done) {
        if (done.failure() != null || done.bytes() < 0) {
            loop.shutdown(); // Closes the socket and the alarm.
        } else if (done.attachment() == Step.READ) {
            idle.arm(server.idleLimit);
            server.log.append(port, buffer.flip().duplicate());
            socket.write(buffer, Step.WRITE);
        } else {
            socket.read(buffer.clear(), Step.READ);
        }
    }

    private void onIdle() {
        // A read may have re-armed the alarm while this callback was pending.
        if (!idle.isArmed()) {
            server.timedOut.add(socket);
            loop.shutdown();
        }
    }
}
