package dev.millpond.examples.tenants;

import dev.millpond.Pool;
import dev.millpond.Snapshot;
import dev.millpond.examples.Example;
import dev.millpond.examples.Report;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/**
 * Measures how long tenants wait on a calm pool, and again while one of them floods it and another is removed. No check
 * depends on speed.
 */
public final class TenantsExample implements Example {
    private final int tenantCount;
    private final int requests;
    private final Duration grace;

    public TenantsExample() {
        this(2_000, 6_000, Duration.ofSeconds(1));
    }

    /** Takes at least three tenants, and the number of requests in each of the two measurements. */
    public TenantsExample(int tenantCount, int requests, Duration grace) {
        this.tenantCount = tenantCount;
        this.requests = requests;
        this.grace = grace;
    }

    @Override
    public void run(Report report) throws InterruptedException, ExecutionException {
        Pool pool = Pool.create();
        List<Tenant> tenants = IntStream.range(0, tenantCount)
                .mapToObj(i -> new Tenant(pool, "tenant-" + i))
                .toList();
        var flood = new Flood(tenants.get(0));
        var removal = new Removal(tenants.get(1), grace);
        var traffic = new Traffic(tenants.subList(2, tenantCount));

        Histogram before;
        Histogram during;
        Removal.Outcome removed;
        ExecutorService outsiders = Executors.newCachedThreadPool();
        try (pool) {
            traffic.send(requests); // So that neither measurement pays for loading and compiling.
            before = traffic.send(requests);

            Future<?> flooding = outsiders.submit(flood::run);
            Future<Removal.Outcome> removing = outsiders.submit(removal::run);
            during = traffic.send(requests);
            removed = removing.get();
            flood.stop();
            flooding.get();
        } finally {
            outsiders.shutdownNow();
        }

        // Closing the pool closed every tenant and waited for the last task, so every count is final.
        Snapshot end = pool.snapshot();
        report.show("tenants", String.format(Locale.ROOT, "%,d on at most %d workers", tenantCount, end.peakWorkers()));
        Traffic.show("before", before, report);
        Traffic.show("during", during, report);
        report.checkEqual("requests answered = sent", before.getTotalCount() + during.getTotalCount(), 2L * requests);
        flood.audit(report);
        removal.audit(removed, report);
        report.checkEqual("connections closed exactly once = tenants", closedOnce(tenants), tenantCount);
        report.checkEqual("tasks accepted = completed + cancelled", end.accepted(), end.completed() + end.cancelled());
    }

    private static long closedOnce(List<Tenant> tenants) {
        return tenants.stream()
                .filter(tenant -> tenant.connectionCloses.get() == 1)
                .count();
    }
}
