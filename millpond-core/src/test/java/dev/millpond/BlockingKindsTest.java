package dev.millpond;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.condition.OS.LINUX;
import static org.junit.jupiter.api.condition.OS.MAC;

import dev.millpond.support.Batch;
import dev.millpond.support.Caller;
import dev.millpond.support.Database;
import dev.millpond.support.Gate;
import dev.millpond.support.LoopbackServer;
import dev.millpond.support.Step;
import java.io.FileInputStream;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The pool sees each kind of blocking without being told. */
class BlockingKindsTest extends SizingFixture {
    /** Well beyond what two processors get for tasks that seem to compute. */
    private static final int MANY = 12;

    private final Pool pool = build(onProcessors(2));
    private final Object monitor = new Object();

    @Test
    void shortSleeps() throws Exception {
        assertGrowsUnder(() -> Thread.sleep(2));
    }

    @Test
    void aLock() throws Exception {
        var lock = new ReentrantLock();
        assertThat(lock.tryLock()).isTrue();
        assertAllWaitAtOnce(holding(lock, () -> {}), lock::unlock);
    }

    @Test
    void aMonitor() throws Exception {
        Gate gate = gate();
        Runnable holdMonitor = () -> {
            synchronized (monitor) {
                gate.hold();
            }
        };
        Caller.start(Executors.callable(holdMonitor));
        gate.awaitArrivals(1);
        assertAllWaitAtOnce(holdMonitor::run, gate::open);
    }

    @Test
    void objectWait() throws Exception {
        var released = new CountDownLatch(1);
        Step await = () -> {
            synchronized (monitor) {
                while (released.getCount() > 0) {
                    monitor.wait();
                }
            }
        };
        assertAllWaitAtOnce(await, () -> {
            synchronized (monitor) {
                released.countDown();
                monitor.notifyAll();
            }
        });
    }

    @Test
    void futureGet() throws Exception {
        var future = new FutureTask<>(() -> "result");
        assertAllWaitAtOnce(future::get, future::run);
    }

    @Test
    void completableFutureJoin() throws Exception {
        var future = new CompletableFuture<String>();
        assertAllWaitAtOnce(future::join, () -> future.complete("result"));
    }

    @Test
    void aLongSocketRead() throws Exception {
        Gate gate = gate();
        try (var server = new LoopbackServer(gate::hold)) {
            assertAllWaitAtOnce(server::call, gate::open);
        }
    }

    @Test
    void shortSocketReads() throws Exception {
        try (var server = new LoopbackServer(() -> Thread.sleep(2))) {
            assertGrowsUnder(server::call);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @EnabledOnOs({LINUX, MAC})
    void aFileRead(boolean throughChannel, @TempDir Path directory) throws Exception {
        Path pipe = directory.resolve("pipe");
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();
        Step readOneByte = () -> {
            try (InputStream in = throughChannel ? Files.newInputStream(pipe) : new FileInputStream(pipe.toFile())) {
                assertThat(in.read()).isZero();
            }
        };
        // Opening a pipe only to write would wait for a reader.
        try (var writer = new RandomAccessFile(pipe.toFile(), "rw")) {
            assertAllWaitAtOnce(readOneByte, () -> writer.write(new byte[MANY]));
        }
    }

    @Test
    void aJdbcCallThatWaitsForARowLock() throws Exception {
        try (var database = new Database(MANY)) {
            database.lockTheRow();
            assertAllWaitAtOnce(() -> database.run(Database.UPDATE_THE_ROW, 1), database::unlockTheRow);
        }
    }

    @Test
    void runsOfShortJdbcCalls() throws Exception {
        try (var database = new Database(MANY)) {
            assertGrowsUnder(() -> database.run("CALL PAUSE(1)", 5));
        }
    }

    private void assertAllWaitAtOnce(Step wait, Step release) throws Exception {
        Batch batch = Batch.submit(pool, MANY, wait);
        try {
            batch.awaitPeak(MANY);
        } finally {
            release.run();
        }
        batch.await();
    }

    /** For waits so short that no worker is ever stuck, and tasks keep finishing. */
    private void assertGrowsUnder(Step shortWait) throws InterruptedException {
        Batch batch = Batch.backlog(pool, shortWait);
        batch.awaitPeak(MANY);
        batch.stop();
    }
}
