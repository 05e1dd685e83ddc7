package dev.millpond.examples.rpc;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.millpond.Group;
import dev.millpond.examples.Loopback;
import dev.millpond.io.Completion;
import dev.millpond.io.ServerIo;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.SocketAddress;
import java.nio.channels.AsynchronousChannelGroup;
import java.nio.channels.AsynchronousServerSocketChannel;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import java.util.function.LongPredicate;

/** Squares numbers, but only when it is told to, so that the example decides which replies are late whatever the machine's speed. */
final class RpcServer {
    private record Session(Link link, Queue<Frame> unanswered) {}

    final SocketAddress address;

    private final Group group;
    private final Map<SocketAddress, Session> sessions = new ConcurrentHashMap<>();
    private final CountDownLatch requestsToCome;

    RpcServer(Group group, AsynchronousChannelGroup channels, int requests) throws IOException {
        this.group = group;
        requestsToCome = new CountDownLatch(requests);
        var channel = AsynchronousServerSocketChannel.open(channels).bind(Loopback.anyPort());
        address = channel.getLocalAddress();
        ServerIo.<String>in(group, channel, this::onAccepted).accept("next");
    }

    private void onAccepted(ServerIo<String> self, Completion<String> accept) {
        if (accept.failure() instanceof ClosedChannelException) {
            return;
        }
        AsynchronousSocketChannel channel = accept.accepted();
        Queue<Frame> unanswered = new ConcurrentLinkedQueue<>();
        var link = new Link(group, channel, request -> {
            unanswered.add(request);
            requestsToCome.countDown();
        });
        try {
            sessions.put(channel.getRemoteAddress(), new Session(link, unanswered));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        link.start();
        self.accept("next");
    }

    /** Waits for every request, and returns how many are unanswered. */
    int awaitRequests(Duration patience) throws InterruptedException, TimeoutException {
        if (!requestsToCome.await(patience.toNanos(), NANOSECONDS)) {
            throw new TimeoutException(
                    requestsToCome.getCount() + " requests did not come within " + patience.toSeconds() + " s");
        }
        return sessions.values().stream()
                .mapToInt(session -> session.unanswered.size())
                .sum();
    }

    /** Answers each waiting request whose argument matches. */
    void answer(LongPredicate argumentMatches) {
        for (Session session : sessions.values()) {
            for (var requests = session.unanswered.iterator(); requests.hasNext(); ) {
                Frame request = requests.next();
                if (argumentMatches.test(request.value())) {
                    requests.remove();
                    session.link.send(new Frame(request.id(), request.value() * request.value()));
                }
            }
        }
    }

    /** Hangs up on one client, and forgets its requests. */
    void drop(SocketAddress client) {
        requireNonNull(sessions.remove(client)).link.hangUp();
    }

    void hangUp() {
        sessions.keySet().forEach(this::drop);
    }
}
