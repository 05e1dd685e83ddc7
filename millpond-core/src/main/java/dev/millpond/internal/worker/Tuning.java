package dev.millpond.internal.worker;

import dev.millpond.internal.timer.TimerNode;
import java.time.Duration;

/**
 * What a pool takes from its surroundings, and the sizes that users never set. Tests shrink them to reach the edges.
 *
 * @param processors how many threads can run at once; with one, nothing spins
 * @param parallelism how many computations to run at once; as many as there are processors
 * @param chunkSize how many tasks a lane or a stripe takes between checks of {@code pendingLimit}
 * @param pendingLimit about how many unfinished tasks the pool holds before it refuses more
 * @param closePatience how long {@code close} waits before it logs what it is waiting for
 */
public record Tuning(
        Clock clock, int processors, int parallelism, int chunkSize, long pendingLimit, Duration closePatience) {
    private static final int HEAP_BYTES_PER_TASK = 128;

    /** Returns the values for this JVM. */
    public static Tuning standard() {
        Runtime runtime = Runtime.getRuntime();
        // The limit is checked only once per chunk, so it stays clear of what a wheel can hold.
        long limit = Math.min(runtime.maxMemory() / HEAP_BYTES_PER_TASK, TimerNode.MAX_ARMED / 16 * 15);
        int processors = runtime.availableProcessors();
        return new Tuning(Clock.SYSTEM, processors, processors, 1024, limit, Duration.ofSeconds(10));
    }

    public Tuning withClock(Clock value) {
        return new Tuning(value, processors, parallelism, chunkSize, pendingLimit, closePatience);
    }

    public Tuning withProcessors(int value) {
        return new Tuning(clock, value, value, chunkSize, pendingLimit, closePatience);
    }

    public Tuning withParallelism(int value) {
        return new Tuning(clock, processors, value, chunkSize, pendingLimit, closePatience);
    }

    public Tuning withChunkSize(int value) {
        return new Tuning(clock, processors, parallelism, value, pendingLimit, closePatience);
    }

    public Tuning withPendingLimit(long value) {
        return new Tuning(clock, processors, parallelism, chunkSize, value, closePatience);
    }

    public Tuning withClosePatience(Duration value) {
        return new Tuning(clock, processors, parallelism, chunkSize, pendingLimit, value);
    }
}
