package dev.millpond;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Batch;
import dev.millpond.support.LoopbackServer;
import dev.millpond.support.Step;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Workers that queue for one scarce thing are blocked, but more of them would finish no more. The maximum is 512. */
@Tag("once")
class ScarcityTest extends SizingFixture {
    private static final int CONNECTIONS = 10;

    private final Pool pool = build(onProcessors(2));

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void tenConnectionsBehindASemaphore(boolean fair) throws Exception {
        assertThat(workersDrawnBy(2_000, useConnection(fair))).isBetween(CONNECTIONS, 99);
    }

    @Test
    void tenConnectionsBehindAServerThatHidesTheQueue() throws Exception {
        try (var server = new LoopbackServer(useConnection(true))) {
            // A hiccup of the server looks like slow tasks. The simulation, which has none, holds the count lower.
            assertThat(workersDrawnBy(2_000, server::call)).isBetween(CONNECTIONS, 256);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void oneLock(boolean fair) throws Exception {
        Step sleepUnderLock = holding(new ReentrantLock(fair), () -> Thread.sleep(1));
        assertThat(workersDrawnBy(600, sleepUnderLock)).isLessThan(100);
    }

    @Test
    void oneMonitor() throws Exception {
        var monitor = new Object();
        Step computeUnderMonitor = () -> {
            synchronized (monitor) {
                Computation.IN_JAVA.run();
            }
        };
        assertThat(workersDrawnBy(600, computeUnderMonitor)).isLessThan(100);
    }

    private int workersDrawnBy(int tasks, Step step) throws InterruptedException {
        Batch.submit(pool, tasks, step).await();
        return pool.snapshot().peakWorkers();
    }

    private static Step useConnection(boolean fair) {
        var connections = new Semaphore(CONNECTIONS, fair);
        return () -> {
            connections.acquire();
            try {
                Thread.sleep(4);
            } finally {
                connections.release();
            }
        };
    }
}
