package dev.millpond.internal.sizing;

/**
 * Finds by trial the fewest workers that give the best throughput. It doubles them for as long as that clearly pays,
 * trims them until that costs, and then holds. It tries again ever more seldom, or at once if the throughput changes.
 *
 * <p>It is given only the samples in which it was the reason that work waited.
 */
final class Climb {
    private enum Phase {
        HOLD,
        TRY_MORE,
        TRY_FEWER
    }

    /** With fewer tasks than this in a window, chance alone could pass for a clear gain. */
    private static final int BATCH = 48;

    /** Telling a small loss from none takes more. */
    private static final int LONG_BATCH = 4 * BATCH;

    private static final double CLEAR_GAIN = 1.5;
    private static final double NO_DIFFERENCE = 0.07;
    private static final double NEW_WORKLOAD = 3;
    private static final long SHORTEST_WINDOW_NANOS = 4_000_000;
    private static final long SHORTEST_HOLD_NANOS = 200_000_000;
    private static final long LONGEST_HOLD_NANOS = 3_200_000_000L;

    /** A trial that only lengthens a queue must end before those in the queue count as stuck and are replaced. */
    private static final long QUEUE_PATIENCE_NANOS = Sample.STUCK_NANOS / 2;

    /** With no more workers than this, a new workload may as well be ramped up for. */
    private static final int FEW = 32;

    private final Window batch = new Window();
    private final Window whole = new Window();
    private Phase phase = Phase.HOLD;
    private int allowed;

    /** What to go back to if the trial fails. */
    private int before;

    /** The tasks per nanosecond to compare with, or 0 before the first measurement. */
    private double reference;

    /** How many tasks are still to finish before the last change has taken effect. */
    private long settling;

    private long holdNanos;
    private long silenceNanos;
    private int mostStuck;

    void restart(int workers) {
        reference = 0;
        holdNanos = 0;
        silenceNanos = 0;
        mostStuck = 0;
        allowed = Math.max(1, workers);
        begin(Phase.HOLD, allowed);
        settling = 0;
    }

    int allowed() {
        return allowed;
    }

    /** Takes a sample. Returns false if the workload has changed so much that it is better to start afresh. */
    boolean next(Sample sample, int ceiling) {
        allowed = Math.min(allowed, ceiling);
        batch.add(sample);
        whole.add(sample);
        silenceNanos = sample.finished() > 0 ? 0 : silenceNanos + sample.nanos();
        double enough = Math.max(BATCH / 4, 2 * Math.max(allowed, before));
        if (silenceNanos >= Sample.STUCK_NANOS || silenceNanos * reference >= NEW_WORKLOAD * enough) {
            return false;
        }
        if (batch.expected(reference) >= NEW_WORKLOAD * Math.max(enough, (double) batch.finished())) {
            return workloadChanged(sample);
        }
        if (settling > 0) {
            // Workers that are yet to start or to stand down would blur the measurement.
            settling -= sample.active() >= allowed * 0.9 ? sample.finished() : 0;
            whole.clear();
        }
        boolean batchFull = batch.finished() >= BATCH && batch.nanos() >= SHORTEST_WINDOW_NANOS;
        boolean measured =
                whole.finished() >= Math.max(LONG_BATCH, 2L * allowed) && whole.nanos() >= 4 * SHORTEST_WINDOW_NANOS;
        switch (phase) {
            case HOLD -> {
                if (measured && reference > 0 && whole.rate() > reference * NEW_WORKLOAD) {
                    return workloadChanged(sample);
                }
                hold(sample, ceiling, measured);
            }
            case TRY_MORE -> tryMore(sample, ceiling, batchFull, measured);
            case TRY_FEWER -> {
                if (measured) {
                    judgeFewer();
                }
            }
        }
        if (batchFull && batch.finished() >= enough / 2) {
            batch.clear();
        }
        return true;
    }

    private boolean workloadChanged(Sample sample) {
        restart(allowed);
        return allowed > FEW && sample.queued() < sample.active() / 2;
    }

    private void hold(Sample sample, int ceiling, boolean measured) {
        boolean first = reference == 0;
        if (first ? whole.finished() < Math.max(BATCH, allowed) || whole.nanos() < SHORTEST_WINDOW_NANOS : !measured) {
            return;
        }
        int newlyStuck = sample.stuck() - mostStuck;
        mostStuck = Math.max(mostStuck, sample.stuck());
        if (!first && newlyStuck > 0 && allowed > 1) {
            // They may be a surplus that an unfair lock starves, and then their replacements would starve in turn.
            reference = whole.rate();
            begin(Phase.TRY_FEWER, allowed - Math.min(newlyStuck, trim()));
        } else if (whole.nanos() >= holdNanos) {
            reference = whole.rate();
            holdNanos = Math.max(SHORTEST_HOLD_NANOS, Math.min(2 * holdNanos, LONGEST_HOLD_NANOS));
            more(ceiling);
        }
    }

    private void tryMore(Sample sample, int ceiling, boolean batchFull, boolean measured) {
        double gain = 1 + (CLEAR_GAIN - 1) * Math.max(0.5, (double) (allowed - before) / before);
        if (batchFull && batch.finished() >= before / 2 && batch.rate() >= reference * gain) {
            reference = batch.rate();
            holdNanos = SHORTEST_HOLD_NANOS;
            more(ceiling);
        } else if (whole.nanos() >= QUEUE_PATIENCE_NANOS / 2
                && 2 * sample.queued() >= allowed - before + 1
                && sample.holders() > 0
                && whole.rate() < reference * (1 + 3 * NO_DIFFERENCE)) {
            begin(Phase.HOLD, before);
        } else if (measured) {
            allowed = whole.rate() < reference * (1 + NO_DIFFERENCE) ? before : allowed;
            reference = Math.max(reference, whole.rate());
            fewer();
        }
    }

    private void judgeFewer() {
        if (whole.rate() >= reference * (1 - NO_DIFFERENCE)) {
            fewer();
        } else {
            begin(Phase.HOLD, before);
        }
    }

    private void more(int ceiling) {
        begin(allowed < ceiling ? Phase.TRY_MORE : Phase.HOLD, (int) Math.min(2L * allowed, ceiling));
    }

    private void fewer() {
        begin(allowed > 1 ? Phase.TRY_FEWER : Phase.HOLD, Math.max(1, allowed - trim()));
    }

    private int trim() {
        return Math.max(1, allowed / 4);
    }

    private void begin(Phase next, int workers) {
        phase = next;
        before = allowed;
        allowed = workers;
        settling = Math.min(before, allowed);
        batch.clear();
        whole.clear();
    }
}
