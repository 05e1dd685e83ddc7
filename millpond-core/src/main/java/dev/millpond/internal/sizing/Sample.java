package dev.millpond.internal.sizing;

/**
 * One look at the workers that are inside a task. Each is running, blocked or stuck.
 *
 * @param nanos the time since the last sample, less any pause of the whole process
 * @param finished how many callbacks ended in that time
 * @param workWaits whether a task is waiting for a worker
 * @param running the workers that have a processor or are waiting for one
 * @param longRunning those of {@code running} that have been in one callback for {@link #LONG_NANOS}
 * @param blocked the workers that are waiting for something else, and are not stuck
 * @param stuck the workers that have been blocked in one callback for {@link #STUCK_NANOS}
 * @param queued the most of {@code blocked} that are seen to wait for one and the same thing
 * @param holders the other running and blocked workers, if they were in the same callback at the last sample too. They
 *     may hold what the queued ones are waiting for.
 */
public record Sample(
        long nanos,
        long finished,
        boolean workWaits,
        int running,
        int longRunning,
        int blocked,
        int stuck,
        int queued,
        int holders) {
    public static final long LONG_NANOS = 10_000_000;
    public static final long STUCK_NANOS = 100_000_000;

    /** Returns the workers from which more finished tasks can be expected. */
    int active() {
        return running + blocked;
    }

    Sample withoutQueue() {
        return new Sample(nanos, finished, workWaits, running, longRunning, blocked, stuck, 0, holders);
    }

    /** Returns whether most active workers wait for one thing that the others may hold. */
    boolean isQueueing() {
        return queued >= Math.max(2, active() / 2) && (holders > 0 || finished > 0);
    }
}
