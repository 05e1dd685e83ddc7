package dev.millpond.examples.echo;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.millpond.CallbackSource;
import dev.millpond.CloseReport;
import dev.millpond.Pool;
import dev.millpond.examples.Example;
import dev.millpond.examples.Failures;
import dev.millpond.examples.Report;
import dev.millpond.io.SocketIo;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.TimeoutException;

/** Runs a server and its clients on one pool, and closes the server in full traffic. No check depends on speed. */
public final class EchoExample implements Example {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final int SPARE_FILES = 100;

    private final int connections;
    private final Duration idleLimit;

    public EchoExample() {
        this(5_000, Duration.ofSeconds(3));
    }

    /** Takes the number of connections, and how long the server lets one be silent. */
    public EchoExample(int connections, Duration idleLimit) {
        this.connections = connections;
        this.idleLimit = idleLimit;
    }

    @Override
    public void run(Report report) throws IOException, InterruptedException, TimeoutException {
        if (!mayOpenEnoughFiles(report)) {
            return;
        }
        var failures = new Failures(report);
        Path logFile = Files.createTempFile("millpond-echo", ".log");
        try (Pool pool = Pool.builder().errorHandler(failures).build()) {
            serve(pool, logFile, report);
        } finally {
            Files.delete(logFile);
        }
        failures.checkNone();
    }

    private void serve(Pool pool, Path logFile, Report report)
            throws IOException, InterruptedException, TimeoutException {
        var server = new EchoServer(pool, idleLimit, logFile);
        var clients = new Clients(pool, idleLimit, PATIENCE);
        server.start();
        clients.connect(server.address, connections);
        server.sidecar.crash(PATIENCE);
        clients.awaitQuietOnesCutOff();

        CloseReport left = server.group.close(PATIENCE);

        // The log and the processes are looked at before anything else could finish them off.
        var log = new LogAudit(logFile);
        long alive = server.sidecar.started.stream().filter(Process::isAlive).count();
        clients.awaitAllCutOff();
        clients.group.close();

        int workers = pool.snapshot().peakWorkers();
        report.show("connections", String.format(Locale.ROOT, "%,d on at most %d workers", connections, workers));
        auditClose(server, left, report);
        report.checkAtLeast("connections timed out >= quiet", server.timedOut.size(), clients.quietCount());
        report.checkEqual("child processes started, one after a crash", server.sidecar.started.size(), 2);
        report.checkEqual("child processes alive after the close", alive, 0);
        clients.audit(report);
        log.audit(server.log, clients.all, report);
    }

    private void auditClose(EchoServer server, CloseReport left, Report report) {
        Set<CallbackSource> ended = new HashSet<>(server.timedOut);
        left.closed().stream().filter(SocketIo.class::isInstance).forEach(ended::add);
        report.show(
                "close",
                String.format(Locale.ROOT, "ended %,d objects", left.closed().size()));
        report.checkEqual("connections accepted = made", server.accepted.sum(), connections);
        report.checkEqual("connections timed out or closed with the group = made", ended.size(), connections);
        report.checkEqual(
                "callbacks discarded or left running",
                (long) left.discarded().size() + left.running().size(),
                0);
    }

    private boolean mayOpenEnoughFiles(Report report) {
        if (!(ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean system)) {
            return true;
        }
        long needed = system.getOpenFileDescriptorCount() + 2L * connections + SPARE_FILES;
        long limit = system.getMaxFileDescriptorCount();
        if (limit < 0 || limit >= needed) { // No limit reads as -1.
            return true;
        }
        report.checkAtLeast("the limit on open files covers both ends of each connection", limit, needed);
        report.show("to do", "raise the limit, as with `ulimit -n " + needed + "`, and run this again");
        return false;
    }
}
