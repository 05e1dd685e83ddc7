package dev.millpond.examples.tenants;

import dev.millpond.examples.Report;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** A tenant that offers computations many times faster than it may run them. */
final class Flood {
    private static final int OFFERS_PER_MILLI = 100;
    private static final long COMPUTE_NANOS = 100_000;

    private final Tenant tenant;
    private final AtomicInteger running = new AtomicInteger();
    private final AtomicInteger mostRunning = new AtomicInteger();
    private final AtomicLong finished = new AtomicLong();
    private volatile boolean stopped;
    private long accepted;
    private long refused;
    private long mostUnfinished;

    Flood(Tenant tenant) {
        this.tenant = tenant;
    }

    /** Offers until it is stopped, and then waits for what was accepted. */
    Void run() throws InterruptedException {
        do {
            for (int i = 0; i < OFFERS_PER_MILLI; i++) {
                offer();
            }
            Thread.sleep(1);
        } while (!stopped);
        tenant.group.drain();
        return null;
    }

    void stop() {
        stopped = true;
    }

    private void offer() {
        if (tenant.group.offer(this::compute)) {
            accepted++;
            mostUnfinished = Math.max(mostUnfinished, accepted - finished.get());
        } else {
            refused++;
        }
    }

    private void compute() {
        mostRunning.accumulateAndGet(running.incrementAndGet(), Math::max);
        long start = System.nanoTime();
        while (System.nanoTime() - start < COMPUTE_NANOS) {
            Thread.onSpinWait();
        }
        running.decrementAndGet();
        finished.incrementAndGet();
    }

    /** For after {@link #run} has returned. */
    void audit(Report report) {
        report.show("flood", String.format(Locale.ROOT, "%,d tasks accepted, %,d refused", accepted, refused));
        report.checkEqual("flood tasks finished = accepted", finished.get(), accepted);
        report.checkEqual(
                "refusals counted by the group = by the flood",
                tenant.group.snapshot().refused(),
                refused);
        report.checkAtLeast("the limit >= most running at once", Tenant.LIMIT, mostRunning.get());
        report.checkAtLeast(
                "capacity + limit >= most unfinished at once", Tenant.CAPACITY + Tenant.LIMIT, mostUnfinished);
    }
}
