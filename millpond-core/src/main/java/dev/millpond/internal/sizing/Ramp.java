package dev.millpond.internal.sizing;

/**
 * Growth on trust, for when blocking begins and there is no throughput to go by yet.
 *
 * <p>While nothing finishes it allows workers about as fast as threads start. The longest such silence shows how long a
 * task takes at the least. So the tasks that finish within that time show how many workers are really being served, and it
 * allows a few times as many. It is over when that number stops rising.
 */
final class Ramp {
    /** So few workers cost too little to ask for proof. */
    private static final int ON_TRUST = 32;

    private static final long NANOS_PER_WORKER = 100_000;

    /** Completions lag a task's length behind the growth, so less than this would hold up a burst that does pay. */
    private static final int WORKERS_PER_SERVED = 3;

    private final int onTrust;
    private int allowed;
    private boolean over;
    private boolean fresh;

    private long silenceNanos;
    private int workersBeforeSilence;
    private long longestSilenceNanos;

    // The current period, which is as long as the longest silence.
    private long periodNanos;
    private long served;
    private boolean rose;

    Ramp(int base) {
        this.onTrust = Math.max(base + Headroom.MOST_EXTRA, ON_TRUST);
    }

    void restart() {
        fresh = true;
        over = false;
    }

    /** Takes a sample, and returns how many workers are allowed, apart from stuck ones. */
    int next(Sample sample) {
        int active = sample.active();
        if (fresh || (active < onTrust && !sample.workWaits())) {
            // What finished before now says nothing about the tasks that are to come.
            fresh = false;
            allowed = Math.max(active, onTrust);
            longestSilenceNanos = 0;
            endSilence(active);
            startPeriod();
        } else if (sample.finished() > 0) {
            if (silenceNanos == longestSilenceNanos) {
                allowed = Math.max(active, onTrust);
            }
            endSilence(active);
            followCompletions(sample);
        } else if (silenceNanos + sample.nanos() > longestSilenceNanos) {
            silenceNanos += sample.nanos();
            longestSilenceNanos = silenceNanos;
            long started = workersBeforeSilence + silenceNanos / NANOS_PER_WORKER;
            allowed = Math.max(allowed, (int) Math.min(started, 2L * active));
            startPeriod();
        } else {
            silenceNanos += sample.nanos();
            followCompletions(sample);
        }
        return allowed;
    }

    boolean isOver() {
        return over;
    }

    private void followCompletions(Sample sample) {
        periodNanos += sample.nanos();
        served += sample.finished();
        double servedPerSilence = served * Math.min(1, (double) longestSilenceNanos / Math.max(1, periodNanos));
        int earned = (int) (WORKERS_PER_SERVED * servedPerSilence);
        if (earned > allowed) {
            allowed = earned;
            rose = true;
        }
        if (periodNanos >= longestSilenceNanos) {
            over = !rose && sample.workWaits() && sample.active() >= onTrust - Headroom.MOST_EXTRA;
            allowed = over ? Math.min(allowed, Math.max(sample.active(), onTrust)) : allowed;
            startPeriod();
        }
    }

    private void endSilence(int active) {
        silenceNanos = 0;
        workersBeforeSilence = active;
    }

    private void startPeriod() {
        periodNanos = 0;
        served = 0;
        rose = false;
    }
}
