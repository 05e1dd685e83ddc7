package dev.millpond.examples.service;

import dev.millpond.Snapshot;
import dev.millpond.examples.Report;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import org.HdrHistogram.Histogram;

/**
 * Compares what the clients, the service, the disk and the pool each counted. No check depends on speed: a slow machine
 * may send fewer requests or time out a healthy one, and the books must still balance.
 */
record Audit(Clients clients, OrderService service, Snapshot pool, Report report) {
    private static final int SWEEPERS = 1;

    void print(Duration elapsed) throws IOException {
        showThroughput(elapsed);
        showLateness();
        report.show("pool", pool.toString());
        checkReplies();
        checkTimeouts();
        checkLogs();
        checkPool();
    }

    private void showThroughput(Duration elapsed) {
        long sent = clients.sent.sum();
        double seconds = elapsed.toNanos() / 1e9;
        report.show(
                "throughput",
                String.format(
                        Locale.ROOT,
                        "%,.0f requests/s (%,d from %d clients in %.1f s)",
                        sent / seconds,
                        sent,
                        Clients.COUNT,
                        seconds));
    }

    private void showLateness() {
        Histogram nanos = service.timeouts.latenessNanos;
        report.show(
                "timer lateness",
                String.format(
                        Locale.ROOT,
                        "median %.3f ms, p99 %.3f ms, max %.3f ms (%d timers, under that load)",
                        nanos.getValueAtPercentile(50) / 1e6,
                        nanos.getValueAtPercentile(99) / 1e6,
                        nanos.getMaxValue() / 1e6,
                        nanos.getTotalCount()));
    }

    private void checkReplies() {
        long answered = clients.answered.sum();
        long timedOut = clients.timedOut.sum();
        report.checkEqual("requests sent = 200s + 504s received", clients.sent.sum(), answered + timedOut);
        report.checkEqual("200s received = answered by the backend", answered, service.answered.sum());
        report.checkEqual("504s received = answered by a timer", timedOut, service.timedOut.sum());
        report.checkAtLeast("504s received >= requests the backend lost", timedOut, clients.lostByBackend.sum());
    }

    private void checkTimeouts() {
        Timeouts timeouts = service.timeouts;
        long armed = timeouts.armed.sum();
        report.checkEqual("time-outs armed = requests sent", armed, clients.sent.sum());
        report.checkEqual(
                "time-outs armed = cancelled + fired", armed, timeouts.cancelled.sum() + timeouts.fired.sum());
        report.checkEqual("no time-out fired early", timeouts.early.sum(), 0);
    }

    private void checkLogs() throws IOException {
        RollingLog access = service.accessLog;
        RollingLog errors = service.errorLog;
        int accessKept = access.filesOnDisk().size();
        int errorsKept = errors.filesOnDisk().size();
        report.checkEqual(
                "log files written = deleted + kept",
                access.filesWritten() + errors.filesWritten(),
                access.filesDeleted() + errors.filesDeleted() + accessKept + errorsKept);
        report.checkEqual("access logs, all expired: deleted = written", access.filesDeleted(), access.filesWritten());
        report.checkEqual("error logs, all fresh: kept = written", errorsKept, errors.filesWritten());
    }

    private void checkPool() {
        report.checkEqual(
                "pool: accepted = completed + cancelled", pool.accepted(), pool.completed() + pool.cancelled());
        report.checkEqual(
                "pool: cancelled = time-outs cancelled + the log sweeper",
                pool.cancelled(),
                service.timeouts.cancelled.sum() + SWEEPERS);
        // Only a lower bound, because the JDK's server also runs a task when a client closes a connection.
        long handlers = clients.sent.sum();
        long backendCalls = handlers - clients.lostByBackend.sum();
        report.checkAtLeast(
                "pool: completed >= handlers + backend calls + time-outs fired",
                pool.completed(),
                handlers + backendCalls + service.timeouts.fired.sum());
        report.checkEqual(
                "pool: nothing failed, expired or was refused", pool.failed() + pool.expired() + pool.refused(), 0);
        report.checkEqual("pool: nothing is left", pool.pending() + pool.scheduled() + pool.busyWorkers(), 0);
    }
}
