package dev.millpond.internal.sizing;

/**
 * Finds by trial the fewest workers that give the best throughput. It doubles them for as long as that clearly pays,
 * trims them until that costs, and then holds. It tries again ever more seldom, and gives up if the throughput changes.
 *
 * <p>It is given only the samples in which it was the reason that work waited. Its counts leave out stuck workers.
 */
final class Climb {
    private enum Phase {
        HOLD,
        TRY_MORE,
        TRY_FEWER
    }

    /** The tasks that it takes to tell a doubling from no gain. */
    private static final int BATCH = 48;

    /** The tasks that it takes to tell a small loss from none. */
    private static final int LONG_BATCH = 512;

    private static final double GAIN_TO_GO_ON = 1.4;
    private static final double NO_DIFFERENCE = 0.07;
    private static final long SHORTEST_WINDOW_NANOS = 4_000_000;
    private static final long SHORTEST_HOLD_NANOS = 200_000_000;
    private static final long LONGEST_HOLD_NANOS = 3_200_000_000L;

    /** A trial that only lengthens a queue must end before those in the queue count as stuck and are replaced. */
    private static final long QUEUE_PATIENCE_NANOS = Sample.STUCK_NANOS / 4;

    private final int base;
    private final int max;
    private final Window window = new Window();
    private final Drift drift = new Drift();

    /** The throughput to compare with. It is empty before the first measurement. */
    private final Window reference = new Window();

    private Phase phase = Phase.HOLD;
    private int allowed;

    /** What to go back to if the trial fails. */
    private int before;

    /** How many tasks are still to finish before the last change has taken effect. */
    private long settling;

    private int lastHeld;
    private long holdNanos;
    private long silenceNanos;
    private int mostStuck;

    Climb(int base, int max) {
        this.base = base;
        this.max = max;
    }

    void restart(int workers) {
        reference.clear();
        holdNanos = SHORTEST_HOLD_NANOS;
        silenceNanos = 0;
        mostStuck = 0;
        begin(Phase.HOLD, Math.max(1, workers));
        settling = 0;
    }

    int allowed() {
        return allowed;
    }

    /** Takes a sample. Returns false if the workload has changed so much that it is better to start afresh. */
    boolean next(Sample sample) {
        if (workloadChanged(sample)) {
            return false;
        }
        if (settling > 0) {
            // Workers that are yet to start or to stand down would blur the measurement.
            boolean starting = sample.active() < inEffect(sample) * 0.9;
            settling = Math.max(starting ? 1 : 0, settling - sample.finished());
            return true;
        }
        window.add(sample);
        if (window.nanos() >= SHORTEST_WINDOW_NANOS) {
            switch (phase) {
                case HOLD -> hold(sample);
                case TRY_MORE -> judgeMore(sample);
                case TRY_FEWER -> judgeFewer(sample);
            }
        }
        return true;
    }

    private boolean workloadChanged(Sample sample) {
        silenceNanos = sample.finished() > 0 ? 0 : silenceNanos + sample.nanos();
        if (reference.finished() > 0) {
            drift.add(sample.finished(), reference.expectedIn(sample.nanos()));
        }
        return silenceNanos >= Sample.STUCK_NANOS
                || drift.isBehind(sample.active())
                || (phase == Phase.HOLD && drift.isAhead(sample.active()));
    }

    private void hold(Sample sample) {
        if (reference.finished() == 0) {
            if (window.finished() >= Math.max(BATCH, sample.active())) {
                takeAsReference();
                more(sample);
            }
        } else if (isPrecise(sample)) {
            int newlyStuck = sample.stuck() - mostStuck;
            mostStuck = Math.max(mostStuck, sample.stuck());
            if (newlyStuck > 0) {
                // They may be a surplus that an unfair lock starves, and then their replacements would starve in turn.
                takeAsReference();
                fewer(sample, Math.min(newlyStuck, trim(sample)));
            } else if (window.nanos() >= holdNanos) {
                takeAsReference();
                if (canGrow(sample)) {
                    more(sample);
                } else {
                    fewer(sample, trim(sample));
                }
            }
        }
    }

    private void judgeMore(Sample sample) {
        double gain = window.gainOver(reference);
        boolean onlyQueueing = window.nanos() >= QUEUE_PATIENCE_NANOS && 2 * sample.queued() > allowed - before;
        if (gain >= GAIN_TO_GO_ON && window.finished() >= sample.active() && window.clearlyDiffersFrom(reference)) {
            takeAsReference();
            more(sample);
        } else if (onlyQueueing && allowed - sample.queued() > before) {
            settleOn(allowed - sample.queued());
        } else if (onlyQueueing || (gain < 1 + NO_DIFFERENCE && window.finished() >= Math.max(BATCH, 2 * allowed))) {
            allowed = before;
            fewer(sample, trim(sample));
        } else if (isPrecise(sample)) {
            // Only some of the added workers paid. Squaring allows for diminishing returns.
            takeAsReference();
            allowed = (int) Math.min(allowed, Math.ceil(before * gain * gain));
            fewer(sample, trim(sample));
        }
    }

    private void judgeFewer(Sample sample) {
        double loss = 1 - window.gainOver(reference);
        boolean costs = loss > NO_DIFFERENCE;
        boolean clear = reference.expectedIn(window.nanos()) >= 2 * before && window.clearlyDiffersFrom(reference);
        // Stopping by chance would keep a surplus for the next trial to double, so a small loss must last.
        boolean lasts = loss > 2 * NO_DIFFERENCE ? isPrecise(sample) : window.finished() >= 3 * LONG_BATCH;
        if (costs && (clear || lasts)) {
            settleOn(before);
        } else if (clear && loss < 0) {
            // Most likely the tasks have changed.
            takeAsReference();
            more(sample);
        } else if (!costs && isPrecise(sample)) {
            reference.add(window);
            fewer(sample, trim(sample));
        }
    }

    private boolean isPrecise(Sample sample) {
        return window.finished() >= Math.max(LONG_BATCH, 2 * (sample.active() + sample.stuck()))
                && window.nanos() >= 4 * SHORTEST_WINDOW_NANOS;
    }

    private boolean canGrow(Sample sample) {
        return allowed + sample.stuck() < max && !sample.isQueueing();
    }

    private void more(Sample sample) {
        if (canGrow(sample)) {
            allowed = Math.max(1, inEffect(sample));
            begin(Phase.TRY_MORE, Math.min(2 * allowed, max));
        } else {
            settleOn(allowed);
        }
    }

    private void fewer(Sample sample, int by) {
        int workers = Math.max(floor(sample), inEffect(sample) - by);
        if (workers < inEffect(sample) && !tasksAreLong(sample)) {
            begin(Phase.TRY_FEWER, workers);
        } else {
            settleOn(allowed);
        }
    }

    /** Returns whether nearly every task gets stuck, with no queue to blame. A trim would take seconds to tell. */
    private boolean tasksAreLong(Sample sample) {
        return sample.stuck() > sample.active()
                && reference.expectedIn(Sample.STUCK_NANOS) < 2.0 * sample.active()
                && !sample.isQueueing();
    }

    private int trim(Sample sample) {
        int workers = inEffect(sample);
        int unqueued = sample.active() - sample.queued();
        return Math.max(1, Math.max(workers / 4, (workers - unqueued) / 2));
    }

    /** Returns what {@code allowed} comes to within the pool's limits. A trial beyond them would change nothing. */
    private int inEffect(Sample sample) {
        return Math.max(floor(sample), Math.min(allowed, max - sample.stuck()));
    }

    private int floor(Sample sample) {
        return Math.max(0, base - sample.stuck());
    }

    /** Holds twice as long as last time if the trials have led back to about the same number. */
    private void settleOn(int workers) {
        boolean confirmed = Math.abs(workers - lastHeld) < Math.max(2, lastHeld / 4);
        holdNanos = confirmed ? Math.min(2 * holdNanos, LONGEST_HOLD_NANOS) : SHORTEST_HOLD_NANOS;
        lastHeld = workers;
        begin(Phase.HOLD, workers);
    }

    private void takeAsReference() {
        reference.clear();
        reference.add(window);
    }

    private void begin(Phase next, int workers) {
        phase = next;
        before = allowed;
        allowed = workers;
        settling = Math.min(before, allowed);
        window.clear();
        drift.clear();
    }
}
