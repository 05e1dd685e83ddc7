package dev.millpond.internal.worker;

import java.util.concurrent.Semaphore;

/** What a pool's workers share in order to stay out of one another's way: who may spin or nap, and who is sprinting. */
final class Standby {
    /** A worker that gets through tasks faster than this is sprinting. */
    private static final int SPRINT_NANOS_PER_TASK = 200;

    /** A sprint counts as going on for this long after it was last reported. */
    private static final long FRESH_NANOS = 80_000;

    /** Half the processors are left to the threads that submit. */
    final Semaphore spinners;

    final Semaphore nappers = new Semaphore(1);

    private volatile long sprintAt = System.nanoTime() - FRESH_NANOS;
    private volatile int sprintPace;

    Standby(int processors) {
        this.spinners = new Semaphore(processors / 2);
    }

    /** Notes a worker's pace if it is a sprint, seldom enough not to be a shared write. Returns its latest report. */
    long report(int nanosPerTask, long ownReport) {
        if (nanosPerTask >= SPRINT_NANOS_PER_TASK) {
            return ownReport;
        }
        long now = System.nanoTime();
        if (now - sprintAt < FRESH_NANOS / 4) {
            return ownReport;
        }
        sprintPace = nanosPerTask;
        sprintAt = now;
        return now;
    }

    /** Returns the nanoseconds per task of a sprinting worker other than the caller, or the largest int if none is. */
    int otherSprint(long ownReport) {
        long latest = sprintAt;
        return latest != ownReport && System.nanoTime() - latest < FRESH_NANOS ? sprintPace : Integer.MAX_VALUE;
    }
}
