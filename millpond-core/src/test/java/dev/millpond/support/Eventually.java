package dev.millpond.support;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.Reference;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** Waits for things that must happen. The time limit only guards against a hang. */
public final class Eventually {
    static final Duration HANG_GUARD = Duration.ofSeconds(30);

    private Eventually() {}

    /** Repeats the assertion until it passes. */
    public static void eventually(ThrowingRunnable assertion) {
        // By default Awaitility replaces the JVM's uncaught exception handler, which the pool consults.
        Awaitility.await()
                .dontCatchUncaughtExceptions()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(2))
                .atMost(HANG_GUARD)
                .untilAsserted(assertion);
    }

    public static void awaitZero(CountDownLatch latch) throws InterruptedException {
        latch.await(HANG_GUARD.toSeconds(), SECONDS);
        assertThat(latch.getCount()).as("events still awaited").isZero();
    }

    public static void awaitTermination(ExecutorService executor) throws InterruptedException {
        assertThat(executor.awaitTermination(HANG_GUARD.toSeconds(), SECONDS))
                .as("%s has terminated", executor)
                .isTrue();
    }

    public static void awaitCollected(Reference<?> reference) {
        eventually(() -> {
            System.gc();
            assertThat(reference.refersTo(null))
                    .as("the object has been collected")
                    .isTrue();
        });
    }
}
