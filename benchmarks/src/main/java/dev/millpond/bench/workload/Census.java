package dev.millpond.bench.workload;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Counts the platform threads that the JVM has gained since this was made, so a contender's helper threads count too.
 * It reads only the JVM's own counters, which stops no thread.
 */
final class Census {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    private final Thread sampler = new Thread(this::sample, "census");
    private final int bystanders = THREADS.getThreadCount() + 1; // The sampler is one.
    private volatile boolean stopped;
    private double mean;

    record Count(int peak, double mean) {}

    void start() {
        THREADS.resetPeakThreadCount();
        sampler.setDaemon(true);
        sampler.start();
    }

    Count stop() throws InterruptedException {
        stopped = true;
        LockSupport.unpark(sampler);
        sampler.join();
        return new Count(THREADS.getPeakThreadCount() - bystanders, mean);
    }

    /** Weighs samples by the time between them, as the sampler runs late just when threads are many. */
    private void sample() {
        long start = System.nanoTime();
        long then = start;
        int before = THREADS.getThreadCount();
        double threadNanos = 0;
        do {
            LockSupport.parkNanos(PAUSE_NANOS);
            long now = System.nanoTime();
            int live = THREADS.getThreadCount();
            threadNanos += (before + live) / 2.0 * (now - then);
            then = now;
            before = live;
        } while (!stopped);
        mean = threadNanos / (then - start) - bystanders;
    }
}
