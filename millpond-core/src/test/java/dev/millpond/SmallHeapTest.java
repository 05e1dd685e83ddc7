package dev.millpond;

import static dev.millpond.support.Tasks.NOTHING;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.ForkedJvm;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Loads that would exhaust a small heap if the pool held on to too much. Running out fails the forked JVM. */
@Tag("once")
class SmallHeapTest {

    @Test
    void aMillionCancelledTimeOutsOfAKilobyteEachFitEvenIfTheirFuturesAreKept() throws Exception {
        assertThat(ForkedJvm.run(CancelledTimeOuts.class, 128)).containsExactly("cancelled 1000000");
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "1", "3600000000000"})
    void cancelledTasksDoNotPileUpBehindBlockedWorkers(String delayNanos) throws Exception {
        assertThat(ForkedJvm.run(CancelledBehindBlockedWorkers.class, 24, delayNanos))
                .containsExactly("cancelled 3000000");
    }

    @ParameterizedTest
    @ValueSource(strings = {"execute", "submit", "schedule"})
    void aRunawayProducerIsRefusedAtAboutOneTaskPer128BytesOfHeap(String method) throws Exception {
        List<String> output = ForkedJvm.run(RunawayProducer.class, 32, method);

        assertThat(output).hasSize(2);
        long expected = (32 << 20) / 128;
        assertThat(Long.parseLong(output.get(0))).isBetween(expected * 8 / 10, expected * 12 / 10);
        assertThat(output.get(1)).containsPattern("limit.*\\d{6}");
    }

    @Test
    void aProducerThatCancelsNearlyEverythingIsRefusedBeforeItsSparseQueueFillsTheHeap() throws Exception {
        assertThat(ForkedJvm.run(SparseProducer.class, 32))
                .singleElement()
                .asString()
                .contains("is full");
    }

    @Test
    void aPoolWorksAgainAfterTheHeapWasFullAsItHiredAndRan() throws Exception {
        assertThat(ForkedJvm.runPastFullHeap(FullHeap.class, 16)).contains("ran again");
    }

    private static Pool blockedPool() throws InterruptedException {
        Pool pool = Pool.builder().threads(2, 2).daemon(true).build();
        var blocked = new CountDownLatch(2);
        for (int i = 0; i < 2; i++) {
            pool.execute(() -> {
                blocked.countDown();
                new Semaphore(0).acquireUninterruptibly();
            });
        }
        blocked.await();
        return pool;
    }

    private static Runnable holding(byte[] payload) {
        return () -> Arrays.fill(payload, (byte) 1);
    }

    static final class CancelledTimeOuts {
        public static void main(String[] args) {
            try (Pool pool = Pool.create()) {
                Job<?>[] kept = new Job<?>[1_000_000];
                int armedAtOnce = 1_000;
                for (int i = 0; i < kept.length + armedAtOnce; i++) {
                    if (i < kept.length) {
                        kept[i] = pool.schedule(holding(new byte[1024]), 1, HOURS);
                    }
                    if (i >= armedAtOnce) {
                        kept[i - armedAtOnce].cancel(false);
                    }
                }
                System.out.println(
                        "cancelled " + Stream.of(kept).filter(Job::isCancelled).count());
            }
        }
    }

    static final class CancelledBehindBlockedWorkers {
        public static void main(String[] args) throws InterruptedException {
            Pool pool = blockedPool();
            long delayNanos = Long.parseLong(args[0]);
            for (int batch = 0; batch < 100; batch++) {
                // Live tasks lie between the dead ones, so skipping those at the head is not enough.
                pool.execute(NOTHING);
                // Large enough that most timers with a tiny delay have come due before they are cancelled.
                Stream.generate(() -> pool.schedule(NOTHING, delayNanos, NANOSECONDS))
                        .limit(30_000)
                        .toList()
                        .forEach(job -> job.cancel(false));
            }
            System.out.println("cancelled " + pool.snapshot().cancelled());
        }
    }

    static final class RunawayProducer {
        public static void main(String[] args) throws InterruptedException {
            Pool pool = blockedPool();
            Consumer<Runnable> submission = switch (args[0]) {
                case "execute" -> pool::execute;
                case "submit" -> pool::submit;
                default -> task -> pool.schedule(task, 1, HOURS);
            };
            long accepted = 0;
            try {
                for (; ; accepted++) {
                    submission.accept(holding(new byte[8]));
                }
            } catch (RejectedExecutionException refusal) {
                System.out.println(accepted);
                System.out.println(refusal.getMessage());
            }
        }
    }

    static final class SparseProducer {
        public static void main(String[] args) throws InterruptedException {
            Pool pool = blockedPool();
            try {
                for (long submitted = 0; ; submitted++) {
                    Job<?> job = pool.submit(NOTHING);
                    if (submitted % 100 != 0) {
                        job.cancel(false);
                    }
                }
            } catch (RejectedExecutionException refusal) {
                System.out.println(refusal.getMessage());
            }
        }
    }

    static final class FullHeap {
        private static Object[] ballast;

        public static void main(String[] args) throws Exception {
            try (Pool pool =
                    Pool.builder().threads(0, 4).keepAlive(Duration.ofMillis(1)).build()) {
                // The lane keeps its chunk, so the next task is accepted and it is the hire that meets the full heap.
                pool.submit(NOTHING).get();
                // Linking a call takes memory too, so these are made once beforehand.
                pool.execute(NOTHING);
                fillHeap(Integer.MAX_VALUE / 2);
                while (pool.snapshot().workers() > 0) {
                    Thread.sleep(1);
                }
                try {
                    for (int length = 4_096; length > 0; length /= 2) {
                        fillHeap(length);
                    }
                    pool.execute(NOTHING);
                } catch (OutOfMemoryError expected) {
                    // With no thread to try again, the pool tells the caller.
                } finally {
                    ballast = null;
                }
                System.out.println(pool.submit(() -> "ran again").get());
            }
        }

        private static void fillHeap(int length) {
            try {
                while (true) {
                    Object[] link = new Object[length];
                    link[0] = ballast;
                    ballast = link;
                }
            } catch (OutOfMemoryError full) {
                // That was the aim.
            }
        }
    }
}
