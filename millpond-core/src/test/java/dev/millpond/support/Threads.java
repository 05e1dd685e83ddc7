package dev.millpond.support;

import static dev.millpond.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.Pool;
import java.util.List;

/** Looks at a pool's threads from outside, by their names. */
public final class Threads {
    private Threads() {}

    /** The live threads of the named pool, internal ones included. */
    public static List<Thread> of(String poolName) {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith(poolName + "-"))
                .toList();
    }

    public static List<Thread> workersOf(Pool pool) {
        return of(pool.name()).stream()
                .filter(thread -> thread.getName().matches(".*-\\d+"))
                .toList();
    }

    public static void awaitParked(Thread thread) {
        eventually(() -> assertThat(thread.getState())
                .as("state of %s", thread.getName())
                .isIn(Thread.State.WAITING, Thread.State.TIMED_WAITING));
    }

    /** Lets time pass without parking, to move a call by less than a park could. */
    public static void spin(long nanos) {
        long start = System.nanoTime();
        while (System.nanoTime() - start < nanos) {
            Thread.onSpinWait();
        }
    }
}
