package dev.millpond.examples.echo;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.millpond.Group;
import dev.millpond.Pool;
import dev.millpond.examples.Report;
import dev.millpond.io.Io;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.channels.AsynchronousChannelGroup;
import java.nio.channels.AsynchronousSocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.LongAdder;

/** The server's clients. One in ten goes quiet, and the others talk until the server is closed. */
final class Clients {
    private static final int ONE_QUIET_IN = 10;
    private static final int PAUSES_PER_IDLE_LIMIT = 5;

    /** Few enough to fit into the listener's backlog. */
    private static final int CONNECTING_AT_ONCE = 64;

    final Group group;
    final Duration pause;
    final List<Client> all = new ArrayList<>();

    private final AsynchronousChannelGroup channels;
    private final Duration idleLimit;
    private final Duration patience;
    private final Semaphore mayConnect = new Semaphore(CONNECTING_AT_ONCE);
    private final Semaphore quietHangUps = new Semaphore(0);
    private final Semaphore hangUps = new Semaphore(0);
    private final LongAdder cutOffEarly = new LongAdder();
    private volatile boolean expectingClose;

    Clients(Pool pool, Duration idleLimit, Duration patience) throws IOException {
        this.idleLimit = idleLimit;
        this.patience = patience;
        pause = idleLimit.dividedBy(PAUSES_PER_IDLE_LIMIT);
        channels = AsynchronousChannelGroup.withThreadPool(Io.executor(pool));
        group = pool.group("clients").resource(channels::shutdown).build();
    }

    /** Returns once each has had an answer. */
    void connect(SocketAddress server, int count) throws IOException, InterruptedException, TimeoutException {
        // The log tells clients apart by port, so all take theirs before a hang-up can free one.
        for (int i = 0; i < count; i++) {
            all.add(new Client(this, AsynchronousSocketChannel.open(channels), i % ONE_QUIET_IN == 0));
        }
        for (Client client : all) {
            await(mayConnect, 1, "A connection's first answer");
            client.connect(server);
        }
        await(mayConnect, CONNECTING_AT_ONCE, "A connection's first answer");
    }

    /** From when this returns, the server may hang up on anyone. */
    void awaitQuietOnesCutOff() throws InterruptedException, TimeoutException {
        await(quietHangUps, quietCount(), "The end of a quiet connection");
        expectingClose = true;
    }

    void awaitAllCutOff() throws InterruptedException, TimeoutException {
        await(hangUps, all.size(), "The end of a connection");
    }

    int quietCount() {
        return (int) all.stream().filter(client -> client.goesQuiet).count();
    }

    void onFirstAnswer() {
        mayConnect.release();
    }

    void onHangUp(Client client, Duration silence, boolean wasAnswered) {
        if (!expectingClose && silence.compareTo(idleLimit) < 0) {
            cutOffEarly.increment();
        }
        if (!wasAnswered) {
            mayConnect.release();
        }
        if (client.goesQuiet) {
            quietHangUps.release();
        }
        hangUps.release();
    }

    /** For after the group has terminated. */
    void audit(Report report) {
        long echoed = all.stream().mapToLong(client -> client.echoed.position()).sum();
        report.show("echoes", String.format(Locale.ROOT, "%,d bytes checked", echoed));
        report.checkAtLeast("bytes echoed >= connections", echoed, all.size());
        report.checkEqual(
                "wrong bytes in the echoes",
                all.stream().mapToLong(client -> client.wrongBytes).sum(),
                0);
        report.checkEqual("connections cut off within the idle limit", cutOffEarly.sum(), 0);
    }

    private void await(Semaphore events, int count, String what) throws InterruptedException, TimeoutException {
        if (!events.tryAcquire(count, patience.toNanos(), NANOSECONDS)) {
            throw new TimeoutException(what + " did not come within " + patience.toSeconds() + " s");
        }
    }
}
