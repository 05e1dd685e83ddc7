package dev.millpond.bench.workload;

import dev.millpond.bench.contender.Timers;
import java.util.SplittableRandom;

/** A window of armed time-outs, 30 to 60 s away, that share one task. Each method leaves no backlog in the timer. */
final class Timeouts {
    /** Drawn beforehand, to keep the generator out of the measurement. The length is a power of two. */
    private static final int[] DELAYS_MILLIS =
            new SplittableRandom(1).ints(4_096, 30_000, 60_000).toArray();

    private final Timers timers;
    private final Object[] handles;
    private int oldest;
    private int drawn;

    Timeouts(Timers timers, int size) {
        this.timers = timers;
        this.handles = new Object[size];
    }

    void armAll() throws InterruptedException {
        for (int i = 0; i < handles.length; i++) {
            handles[i] = arm(drawn++);
        }
        timers.settle();
    }

    void replaceOldest(int count) throws InterruptedException {
        // Locals, so that threads do not write to fields that may share a cache line.
        int slot = oldest;
        int draw = drawn;
        for (int i = 0; i < count; i++) {
            timers.cancel(handles[slot]);
            handles[slot] = arm(draw + i);
            slot = slot + 1 == handles.length ? 0 : slot + 1;
        }
        oldest = slot;
        drawn = draw + count;
        timers.settle();
    }

    private Object arm(int draw) {
        return timers.arm(() -> {}, DELAYS_MILLIS[draw & (DELAYS_MILLIS.length - 1)]);
    }
}
