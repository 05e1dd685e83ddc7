package dev.millpond.waits;

import static dev.millpond.waits.Wakeup.Cause.SIGNALLED;
import static java.nio.channels.SelectionKey.OP_READ;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.Pool;
import dev.millpond.support.Caller;
import dev.millpond.support.ForkedJvm;
import dev.millpond.support.Step;
import dev.millpond.waits.Wakeup.Cause;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.file.FileSystems;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Waits in a JVM of their own: when that may exit, and how much heap it needs. */
@Tag("once")
class WatchJvmTest {
    private static final long MANY_KEEP_ALIVES_MILLIS = 200;

    @Test
    void anArmedWaitKeepsTheJvmAliveUntilItHasEnded() throws Exception {
        assertThat(ForkedJvm.run(ArmedWaits.class, 32)).containsExactly("SIGNALLED", "SIGNALLED", "disarming");
    }

    @Test
    void theSharedPoolsArmedWaitsDoNotKeepTheJvmAlive() throws Exception {
        assertThat(ForkedJvm.run(SharedPool.class, 32)).containsExactly("SIGNALLED");
    }

    @Test
    void aMillionWaitsOfAKilobyteEachThatAreSignalledBeforeTheirTimeOutFitInASmallHeap() throws Exception {
        assertThat(ForkedJvm.run(SignalledInTime.class, 32)).containsExactly("signalled 1000000");
    }

    @Test
    void aProcessThatHasExitedIsNotReportedAsTimedOutThoughTheCommonPoolIsBlocked() throws Exception {
        assertThat(ForkedJvm.run(BlockedCommonPool.class, 32)).containsExactly("SIGNALLED");
    }

    /** Its pool is never closed. A daemon takes each step only if the pool has kept the JVM alive until then. */
    static final class ArmedWaits {
        public static void main(String[] args) throws IOException {
            Pool pool = Pool.builder().keepAlive(Duration.ofMillis(10)).build();
            Event event = Event.autoReset(false);
            Pipe pipe = Pipe.open();
            Waitable readable = Waitable.of(pipe.source().configureBlocking(false), OP_READ);
            var rearmed = new Semaphore(0);
            Watch watch = Watch.in(pool, wakeup -> {
                System.out.println(wakeup.cause());
                wakeup.watch().arm(wakeup.waitable().equals(event) ? readable : event);
                rearmed.release();
            });
            watch.arm(event);

            List<Step> steps = List.of(event::set, () -> pipe.sink().write(ByteBuffer.allocate(1)), () -> {
                System.out.println("disarming");
                watch.disarm();
            });
            Caller.start(() -> {
                for (Step step : steps) {
                    Thread.sleep(MANY_KEEP_ALIVES_MILLIS);
                    step.run();
                    rearmed.acquire();
                }
                return null;
            });
        }
    }

    static final class SharedPool {
        public static void main(String[] args) throws Exception {
            Watch watch = Watch.in(Pool.shared(), wakeup -> System.out.println(wakeup.cause()));
            watch.arm(Event.manualReset(true));
            watch.drain();

            watch.arm(Event.manualReset(false), Duration.ofHours(1));
            Watch.in(Pool.shared(), wakeup -> {})
                    .arm(Waitable.of(Pipe.open().source().configureBlocking(false), OP_READ));
            Watch.in(Pool.shared(), wakeup -> {})
                    .arm(Waitable.of(FileSystems.getDefault().newWatchService()));
        }
    }

    static final class BlockedCommonPool {
        public static void main(String[] args) throws Exception {
            // With fewer than two, some JDKs do not use the common pool for a process.
            System.setProperty("java.util.concurrent.ForkJoinPool.common.parallelism", "2");
            var blocked = new CountDownLatch(2);
            for (int i = 0; i < 2; i++) {
                ForkJoinPool.commonPool().execute(() -> {
                    blocked.countDown();
                    new Semaphore(0).acquireUninterruptibly();
                });
            }
            blocked.await();

            // A round counts only if the process exits before the time-out.
            boolean exitedInTime = false;
            for (long millis = 50; !exitedInTime; millis *= 2) {
                Process process = new ProcessBuilder("sh", "-c", "read line").start();
                var cause = new LinkedBlockingQueue<Cause>();
                Watch watch = Watch.in(Pool.shared(), wakeup -> cause.add(wakeup.cause()));
                watch.arm(Waitable.of(process), Duration.ofMillis(millis));
                process.getOutputStream().close();
                process.waitFor();
                boolean stillArmed = watch.isArmed();
                Cause reported = cause.take();
                exitedInTime = stillArmed || reported == SIGNALLED;
                if (exitedInTime) {
                    System.out.println(reported);
                }
            }
        }
    }

    static final class SignalledInTime {
        private static final int ARMED_AT_ONCE = 1_000;

        public static void main(String[] args) throws InterruptedException {
            var signalled = new AtomicInteger();
            Permits permits = Permits.of(0, ARMED_AT_ONCE);
            try (Pool pool = Pool.create()) {
                for (int batch = 0; batch < 1_000; batch++) {
                    var ended = new CountDownLatch(ARMED_AT_ONCE);
                    for (int i = 0; i < ARMED_AT_ONCE; i++) {
                        byte[] payload = new byte[1024];
                        Watch watch = Watch.in(pool, wakeup -> {
                            payload[0]++;
                            signalled.addAndGet(wakeup.cause() == SIGNALLED ? 1 : 0);
                            wakeup.watch().close();
                            ended.countDown();
                        });
                        watch.arm(permits, Duration.ofHours(1));
                    }
                    permits.release(ARMED_AT_ONCE);
                    ended.await();
                }
            }
            System.out.println("signalled " + signalled);
        }
    }
}
