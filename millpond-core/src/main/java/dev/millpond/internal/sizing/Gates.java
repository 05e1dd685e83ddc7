package dev.millpond.internal.sizing;

/**
 * Tells a gate from a queue. Workers wait together at both, but a gate, such as a barrier, has no holder who will pass it
 * on, and may open only when more arrive. So waiters count as being at a gate from when no worker is left who could hold it,
 * or none has finished anything for long, until some of them have got through.
 */
final class Gates {
    /** A lock too is without a holder as it changes hands, and on a busy machine that takes some milliseconds. */
    private static final long UNHELD_NANOS = 20_000_000;

    /** This must pass before the waiters count as stuck, and so no longer as queued. */
    private static final long STALLED_NANOS = Sample.STUCK_NANOS * 3 / 4;

    // For how long each has been so, counted from the first sample that showed it; or -1.
    private long stalledNanos = -1;
    private long unheldNanos = -1;

    private boolean atGate;
    private int lastWaiters;

    /** Returns the sample, with no worker shown as queued if they are at a gate. */
    Sample see(Sample sample) {
        boolean stalled = sample.queued() > 0 && sample.finished() == 0;
        stalledNanos = lasting(stalled, stalledNanos, sample);
        unheldNanos = lasting(stalled && sample.queued() == sample.active(), unheldNanos, sample);
        int waiters = sample.queued() + sample.stuck();
        atGate = (atGate && waiters >= lastWaiters) || unheldNanos >= UNHELD_NANOS || stalledNanos >= STALLED_NANOS;
        lastWaiters = waiters;
        return atGate ? sample.withoutQueue() : sample;
    }

    private static long lasting(boolean holds, long nanosSoFar, Sample sample) {
        if (!holds) {
            return -1;
        }
        return nanosSoFar < 0 ? 0 : nanosSoFar + sample.nanos();
    }
}
