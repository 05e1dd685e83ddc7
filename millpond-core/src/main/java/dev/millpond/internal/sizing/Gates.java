package dev.millpond.internal.sizing;

/**
 * Tells a gate from a queue. Workers wait together at both, but a gate, such as a barrier, has no holder who will pass it
 * on, and may open only when more arrive. So waiters count as being at a gate from when no worker is left who could hold it,
 * or none has finished anything for long, until some of them have got through.
 */
final class Gates {
    /** A lock too is without a holder for a moment, as it changes hands. */
    private static final long UNHELD_NANOS = 5_000_000;

    private boolean wasUnheld;
 private long unheldNanos;
    private long silenceNanos;
    private boolean atGate;
    private int lastWaiters;

    /** Returns the sample, with no worker shown as queued if they are at a gate. */
    Sample see(Sample sample) {
        boolean silent = sample.finished() == 0;
        silenceNanos = silent ? silenceNanos + sample.nanos() : 0;
        boolean unheld = silent && sample.queued() > 0 && sample.queued() == sample.active();
        unheldNanos = unheld && wasUnheld ? unheldNanos + sample.nanos() : 0;
 wasUnheld = unheld;
        int waiters = sample.queued() + sample.stuck();
        atGate = (atGate && waiters >= lastWaiters)
                || unheldNanos >= UNHELD_NANOS
                || (sample.queued() > 0 && silenceNanos >= Sample.STUCK_NANOS);
        lastWaiters = waiters;
        return atGate ? sample.withoutQueue() : sample;
    }
}
