package dev.millpond.internal.sizing;

/**
 * Growth on trust, for when blocking begins and there is no throughput to go by yet.
 *
 * <p>While nothing finishes it allows workers about as fast as threads start. That silence shows how long a task takes at
 * the least. From then on, the tasks that finish within such a time show how many workers are really being served, and it
 * allows a few times that. It is over when that number stops rising, or when most workers are seen to queue for one thing.
 */
final class Ramp {
    /** So few workers cost too little to ask for proof. */
    private static final int ON_TRUST = 32;

    private static final long NANOS_PER_WORKER = 100_000;

    /** Completions lag a task's length behind the growth, so less than this would hold up a burst that does pay. */
    private static final int WORKERS_PER_SERVED = 3;

    private static final int SAMPLES_TO_BELIEVE_A_QUEUE = 3;

    private final int onTrust;
    private int allowed;
    private boolean over;
    private int samplesQueued;

    private boolean silent;
    private long silenceNanos;
    private long silentWorkers;

    // The current period, which is as long as the silence was.
    private long periodNanos;
    private long served;
    private boolean rose;

    Ramp(int base) {
        this.onTrust = Math.max(base + Headroom.MOST_EXTRA, ON_TRUST);
    }

    void restart(int active) {
        allowed = Math.max(active, onTrust);
        over = false;
        samplesQueued = 0;
        silent = true;
        silenceNanos = -1;
        silentWorkers = active;
        periodNanos = 0;
        served = 0;
        rose = false;
    }

    /** Takes a sample, and returns how many workers are allowed, apart from stuck ones. */
    int next(Sample sample) {
        int active = sample.active();
        boolean queueing = isQueueing(sample);
        samplesQueued = queueing ? samplesQueued + 1 : 0;
        if (samplesQueued >= SAMPLES_TO_BELIEVE_A_QUEUE && sample.finished() > 0) {
            over = true;
            return active - sample.queued();
        }
        if (silenceNanos < 0 || (active < onTrust && (sample.finished() > 0 || !sample.workWaits()))) {
            // What finished before the ramp was under way says nothing about the tasks that it is for.
            silent = true;
            silenceNanos = 0;
            silentWorkers = active;
        } else if (silent && sample.finished() == 0) {
            silenceNanos += sample.nanos();
            allowed = Math.max(allowed, (int) Math.min(silentWorkers + silenceNanos / NANOS_PER_WORKER, 2L * active));
        } else {
            followCompletions(sample);
        }
        return queueing ? active : allowed;
    }

    /** Returns whether most workers wait for one thing that the others may hold. */
    static boolean isQueueing(Sample sample) {
        return sample.queued() >= Math.max(2, sample.active() / 2) && (sample.holders() > 0 || sample.finished() > 0);
    }

    boolean isOver() {
        return over;
    }

    private void followCompletions(Sample sample) {
        if (silent) {
            silent = false;
            allowed = Math.max(sample.active(), onTrust);
        }
        periodNanos += sample.nanos();
        served += sample.finished();
        double servedPerSilence = served * Math.min(1, (double) silenceNanos / Math.max(1, periodNanos));
        int earned = (int) (WORKERS_PER_SERVED * servedPerSilence);
        if (earned > allowed) {
            allowed = earned;
            rose = true;
        }
        if (periodNanos >= silenceNanos) {
            over = !rose && sample.workWaits();
            allowed = over ? Math.min(allowed, Math.max(sample.active(), onTrust)) : allowed;
            periodNanos = 0;
            served = 0;
            rose = false;
        }
    }
}
