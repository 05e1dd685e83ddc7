package dev.millpond;

import dev.millpond.internal.worker.Tuning;
import dev.millpond.support.ObservedClock;
import java.util.function.UnaryOperator;

/** Opens the builder's tuning to the tests of other packages. */
public final class TunedPools {
    private TunedPools() {}

    public static PoolBuilder builder(UnaryOperator<Tuning> change) {
        return Pool.builder().tuning(change);
    }

    /** A pool of one thread whose limit on its backlog can be reached without filling the heap. */
    public static PoolBuilder withBacklogLimit(int tasks) {
        return Pool.builder()
                .threads(1, 1)
                .tuning(tuning -> tuning.withPendingLimit(tasks).withChunkSize(8));
    }

    public static PoolBuilder on(ObservedClock clock) {
        return Pool.builder().tuning(tuning -> tuning.withClock(clock));
    }
}
