package dev.millpond;

import static dev.millpond.support.Tasks.NOTHING;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Caller;
import dev.millpond.support.ForkedJvm;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Which pools keep the JVM alive, and for how long. No program here closes its pool. */
@Tag("once")
class JvmExitTest {

    @Test
    void aPendingTaskKeepsTheJvmAliveUntilItHasRun() throws Exception {
        assertThat(run(PendingTask.class)).containsExactly("ran");
    }

    @Test
    void aPendingTaskKeepsTheJvmAliveWhileAFailedStartIsRetried() throws Exception {
        assertThat(run(FailedFirstStart.class)).endsWith("ran");
    }

    @Test
    void aDelayedTaskKeepsTheJvmAliveBeyondTheKeepAlive() throws Exception {
        assertThat(run(DelayedTask.class)).containsExactly("ran");
    }

    @Test
    void cancellingTheLastDistantTimerLetsTheJvmGo() throws Exception {
        assertThat(run(CancelledTimer.class)).containsExactly("cancelling");
    }

    @Test
    void theSharedPoolStartsLazilyAndNeverKeepsTheJvmAlive() throws Exception {
        assertThat(run(SharedPool.class)).containsExactly("new threads: 0", "ran");
    }

    private static List<String> run(Class<?> program) throws Exception {
        return ForkedJvm.run(program, 32);
    }

    private static Pool quickToRetire() {
        return Pool.builder().keepAlive(Duration.ofMillis(10)).build();
    }

    static final class PendingTask {
        public static void main(String[] args) {
            // The slow factory opens a gap in which the task is pending and no worker exists.
            ThreadFactory slow = task -> {
                LockSupport.parkNanos(MILLISECONDS.toNanos(200));
                return new Thread(task);
            };
            Pool.builder()
                    .keepAlive(Duration.ofMillis(10))
                    .threadFactory(slow)
                    .build()
                    .execute(() -> System.out.println("ran"));
        }
    }

    static final class FailedFirstStart {
        public static void main(String[] args) {
            var attempts = new AtomicInteger();
            ThreadFactory failsAtFirst = task -> attempts.incrementAndGet() <= 3 ? null : new Thread(task);
            Pool.builder()
                    .keepAlive(Duration.ofMillis(10))
                    .threadFactory(failsAtFirst)
                    .build()
                    .execute(() -> System.out.println("ran"));
        }
    }

    static final class DelayedTask {
        public static void main(String[] args) {
            quickToRetire().schedule(() -> System.out.println("ran"), 300, MILLISECONDS);
        }
    }

    static final class CancelledTimer {
        public static void main(String[] args) {
            Job<?> distant = quickToRetire().schedule(NOTHING, 1, HOURS);
            // A daemon gets this far only if the pool keeps the JVM alive meanwhile.
            Caller.start(() -> {
                Thread.sleep(300);
                System.out.println("cancelling");
                return distant.cancel(false);
            });
        }
    }

    static final class SharedPool {
        public static void main(String[] args) throws Exception {
            Set<Thread> before = Thread.getAllStackTraces().keySet();
            Pool shared = Pool.shared();
            System.out.println("new threads: "
                    + Thread.getAllStackTraces().keySet().stream()
                            .filter(thread -> !before.contains(thread))
                            .count());

            shared.submit(() -> System.out.println("ran")).get();
            shared.schedule(NOTHING, 1, HOURS);
            shared.submit(() -> new Semaphore(0).acquireUninterruptibly());
        }
    }
}
