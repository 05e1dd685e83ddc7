package dev.millpond.examples.rpc;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.millpond.Pool;
import dev.millpond.examples.Example;
import dev.millpond.examples.Failures;
import dev.millpond.examples.Report;
import dev.millpond.io.Io;
import dev.millpond.keyed.Ticket;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.channels.AsynchronousChannelGroup;
import java.nio.channels.AsynchronousSocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** Puts every call in flight at once. The server then drops one connection, and answers some calls too late. No check depends on speed. */
public final class RpcExample implements Example {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final int CONNECTIONS = 8;

    /** Has no factor in common with the number of connections, so that each has late calls. */
    private static final int ONE_LATE_IN = 101;

    private final int callCount;
    private final Duration timeout;

    public RpcExample() {
        this(100_000, Duration.ofSeconds(2));
    }

    /** Takes the number of calls, and the time-out of each. */
    public RpcExample(int callCount, Duration timeout) {
        this.callCount = callCount;
        this.timeout = timeout;
    }

    static boolean isLate(long argument) {
        return argument % ONE_LATE_IN == 0;
    }

    @Override
    public void run(Report report) throws IOException, InterruptedException, ExecutionException, TimeoutException {
        var failures = new Failures(report);
        try (Pool pool = Pool.builder().errorHandler(failures).build()) {
            var channels = AsynchronousChannelGroup.withThreadPool(Io.executor(pool));
            try {
                run(pool, channels, report);
            } finally {
                channels.shutdown();
            }
        }
        failures.checkNone();
    }

    private void run(Pool pool, AsynchronousChannelGroup channels, Report report)
            throws IOException, InterruptedException, ExecutionException, TimeoutException {
        var server = new RpcServer(pool.group("server").build(), channels, callCount);
        List<RpcClient> clients = new ArrayList<>();
        List<SocketAddress> addresses = new ArrayList<>();
        for (int i = 0; i < CONNECTIONS; i++) {
            var channel = AsynchronousSocketChannel.open(channels);
            channel.connect(server.address).get(PATIENCE.toSeconds(), SECONDS);
            addresses.add(channel.getLocalAddress());
            clients.add(new RpcClient(pool.group("client " + i).build(), channel));
        }

        List<Call> calls = new ArrayList<>();
        for (int i = 0; i < callCount; i++) {
            calls.add(Call.make(clients.get(i % CONNECTIONS), i, timeout));
        }
        int unanswered = server.awaitRequests(PATIENCE);
        int inFlight = clients.stream().mapToInt(RpcClient::callsInFlight).sum();
        report.show("in flight", String.format(Locale.ROOT, "%,d calls on %d connections", inFlight, CONNECTIONS));
        report.checkEqual("requests that the server held at once = calls", unanswered, callCount);

        RpcClient dropped = clients.get(0);
        server.drop(addresses.get(0));
        server.answer(argument -> !isLate(argument));
        awaitAll(Stream.of(dropped.ended));
        report.checkEqual("calls left in flight on the dropped connection", dropped.callsInFlight(), 0);
        boolean isRefused = dropped.square(0, timeout).admission() == Ticket.Admission.CLOSED;
        report.checkEqual("a further call on it is refused", isRefused ? 1 : 0, 1);

        awaitAll(calls.stream().map(Call::end));
        server.answer(RpcExample::isLate);
        server.hangUp();
        awaitAll(clients.stream().map(client -> client.ended));

        report.show("workers", "at most " + pool.snapshot().peakWorkers());
        new Audit(calls, clients, dropped).print(report);
    }

    private static void awaitAll(Stream<CompletableFuture<?>> futures)
            throws InterruptedException, ExecutionException, TimeoutException {
        CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new)).get(PATIENCE.toSeconds(), SECONDS);
    }
}
