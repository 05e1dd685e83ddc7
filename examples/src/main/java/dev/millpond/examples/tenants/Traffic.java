package dev.millpond.examples.tenants;

import dev.millpond.examples.Report;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;

/** Steady requests to the well-behaved tenants, one after another. A slow answer does not put off the next request. */
final class Traffic {
    private static final long GAP_NANOS = Duration.ofMillis(1).toNanos() / 2;

    private final List<Tenant> tenants;

    Traffic(List<Tenant> tenants) {
        this.tenants = tenants;
    }

    /** Sends that many requests, and returns the nanoseconds that each waited to start. */
    Histogram send(int requests) throws InterruptedException {
        Histogram waits = new ConcurrentHistogram(3);
        long start = System.nanoTime();
        for (int i = 0; i < requests; i++) {
            LockSupport.parkNanos(start + i * GAP_NANOS - System.nanoTime());
            long sent = System.nanoTime();
            tenants.get(i % tenants.size()).group.put(() -> waits.recordValue(System.nanoTime() - sent));
        }
        for (Tenant tenant : tenants) {
            tenant.group.drain();
        }
        return waits;
    }

    static void show(String label, Histogram waits, Report report) {
        report.show(
                label,
                String.format(
                        Locale.ROOT,
                        "the others waited: median %.3f ms, p99 %.3f ms, max %.3f ms (%,d requests)",
                        waits.getValueAtPercentile(50) / 1e6,
                        waits.getValueAtPercentile(99) / 1e6,
                        waits.getMaxValue() / 1e6,
                        waits.getTotalCount()));
    }
}
