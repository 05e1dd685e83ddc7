package dev.millpond.internal.worker;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/**
 * Holds the backlog to about its limit. Lanes and stripes reserve room for many tasks at once, and the backlog is measured
 * only when the reservations have used up the room that was found last time.
 */
final class PendingLimit {
    private final long limit;
    private final LongSupplier load;
    private final AtomicLong allowance;

    PendingLimit(long limit, LongSupplier load) {
        this.limit = limit;
        this.load = load;
        this.allowance = new AtomicLong(limit);
    }

    boolean reserve(int tasks) {
        if (allowance.addAndGet(-tasks) >= 0) {
            return true;
        }
        long room = limit - load.getAsLong();
        allowance.set(room - tasks);
        return room > 0;
    }
}
