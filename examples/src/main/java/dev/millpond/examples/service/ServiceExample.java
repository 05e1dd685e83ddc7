package dev.millpond.examples.service;

import dev.millpond.Pool;
import dev.millpond.examples.Example;
import dev.millpond.examples.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;

/** Runs {@link OrderService} on one pool, sends it real traffic, and audits the counts. */
public final class ServiceExample implements Example {
    private static final int REQUESTS = 40_000;
    private static final Duration EXPIRY_HANG_GUARD = Duration.ofSeconds(20);

    @Override
    public void run(Report report) throws IOException, InterruptedException, ExecutionException {
        Path logFolder = Files.createTempDirectory("millpond-service-");
        try {
            run(REQUESTS, logFolder, report);
        } finally {
            deleteTree(logFolder);
        }
    }

    /** Runs with the given number of requests, and leaves the unexpired log files in the folder. */
    public static void run(int requests, Path logFolder, Report report)
            throws IOException, InterruptedException, ExecutionException {
        Clients clients = new Clients(requests);
        Pool pool = Pool.create();
        OrderService service = new OrderService(pool, logFolder);
        Duration elapsed;
        try (pool;
                service) {
            report.show("service", service.address() + " on pool " + pool.name());
            elapsed = clients.run(service.address());
            service.flushLogs();
            service.accessLog.awaitExpiry(EXPIRY_HANG_GUARD);
        }
        // Closing the pool waited for its last task, so every count is final.
        new Audit(clients, service, pool.snapshot(), report).print(elapsed);
    }

    private static void deleteTree(Path root) throws IOException {
        try (Stream<Path> paths = Files.walk(root)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }
}
