package dev.millpond.internal.worker;

import java.util.concurrent.Semaphore;

/**
 * Keeps a second worker out of the way while one races through tiny tasks. Two on a lane are slower than one, and a
 * parked one would be woken again by the very next submission. So it naps instead, and counts as searching meanwhile:
 * submitters wake nobody, and if the racing worker blocks, the tasks behind it wait one nap at most.
 */
final class Standby {
    static final long SHORTEST_NAP_NANOS = 50_000;
    static final long LONGEST_NAP_NANOS = 800_000;

    /** A sprint counts as going on for this long after it was last reported. */
    private static final long FRESH_NANOS = 100_000;

    /** Half the processors are left to the threads that submit. */
    final Semaphore spinners;

    final Semaphore nappers = new Semaphore(1);

    private volatile long sprintAt = System.nanoTime() - FRESH_NANOS;

    Standby(int processors) {
        this.spinners = new Semaphore(processors / 2);
    }

    /** Reports a turn of tiny tasks, seldom enough not to be a shared write. Returns the caller's latest report. */
    long reportSprint(long ownReport) {
        long now = System.nanoTime();
        if (now - sprintAt < FRESH_NANOS / 4) {
            return ownReport;
        }
        sprintAt = now;
        return now;
    }

    /** Returns whether a worker other than the caller is sprinting. */
    boolean isOtherSprinting(long ownReport) {
        long latest = sprintAt;
        return latest != ownReport && System.nanoTime() - latest < FRESH_NANOS;
    }
}
