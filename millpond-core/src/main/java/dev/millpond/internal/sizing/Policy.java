package dev.millpond.internal.sizing;

/**
 * Decides how many workers may be awake. Its answers depend on nothing but the samples that it has been given.
 *
 * <p>The target is the stuck workers, who are always replaced, plus as many others as both have {@link Headroom} on the
 * processors and pay for themselves. When blocking begins, a {@link Ramp} takes that on trust. Once it has reason to
 * doubt, a {@link Climb} measures it. Workers that are seen to queue for one thing are cut at once.
 */
public final class Policy {
    /** The pause after which no sample is wanted until work waits again. */
    public static final long REST = Long.MAX_VALUE;

    private static final long GROWING_PAUSE_NANOS = 200_000;
    private static final long BLOCKED_PAUSE_NANOS = 1_000_000;
    private static final long LONGEST_PAUSE_NANOS = 8_000_000;
    /** Many workers take longer to look at, and one look says more about them. */
    private static final long PAUSE_NANOS_PER_WORKER = 10_000;

    private static final long QUIET_BEFORE_REST_NANOS = 50_000_000;

    private static final int SAMPLES_TO_BELIEVE_A_QUEUE = 3;

    /** This leaves room for the doubling with which the climb finds out whether a queue matters. */
    private static final int SURPLUS_FACTOR = 3;

    private final int base;
    private final int max;
    private final Headroom headroom;
    private final Gates gates = new Gates();
    private final Ramp ramp;
    private final Climb climb;
    private boolean climbing;
    private boolean heldByClimb;
    private int samplesQueued;
    private int target;
    private long quietNanos;
    private long pauseNanos = REST;

    /** Makes the policy for a pool that runs {@code base} computations at once, and has at most {@code max} workers. */
    public Policy(int base, int max) {
        this.base = base;
        this.max = max;
        this.headroom = new Headroom(base);
        this.ramp = new Ramp(base);
        this.climb = new Climb(base, max);
        this.target = base;
        ramp.restart();
    }

    /** Takes the next sample, and returns how many workers may now be awake. */
    public int next(Sample seen) {
        Sample sample = gates.see(seen);
        int room = headroom.next(sample);
        if (headroom.isOnlyComputing() || (pauseNanos == REST && sample.active() <= base)) {
            startRamp();
        }
        int paying = paying(sample);
        heldByClimb = climbing && Math.min(paying, max - sample.stuck()) <= room;
        int previous = target;
        target = Math.max(base, Math.min(sample.stuck() + Math.min(room, paying), max));
        if (headroom.isCrowded(sample)) {
            // Until the next sample nobody starts a task, or each blocked worker could come back to a long computation.
            target = base;
        }
        pace(sample, target > previous);
        return target;
    }

    /** Returns how long to wait before the next sample, or {@link #REST}. */
    public long pauseNanos() {
        return pauseNanos;
    }

    private int paying(Sample sample) {
        if (!climbing) {
            int allowed = ramp.next(sample);
            climbing = ramp.isOver();
            climb.restart(allowed);
        } else if (heldByClimb && sample.workWaits() && pauseNanos != REST && !climb.next(sample)) {
            startRamp();
            return paying(sample);
        } else if (!heldByClimb && sample.running() >= base) {
            // The processors are the limit. What was measured will be stale by the time that they no longer are.
            climb.restart(climb.allowed());
        }
        return cutQueue(sample, climb.allowed());
    }

    /** Holds the workers back if far more are allowed than a scarce thing is seen to serve. */
    private int cutQueue(Sample sample, int allowed) {
        int served = sample.active() - sample.queued();
        boolean surplus = sample.isQueueing() && (!climbing || allowed > SURPLUS_FACTOR * (served + 1));
        samplesQueued = surplus ? samplesQueued + 1 : 0;
        if (samplesQueued >= SAMPLES_TO_BELIEVE_A_QUEUE && sample.finished() > 0) {
            climbing = true;
            climb.restart(served);
            return climb.allowed();
        }
        return surplus ? Math.min(allowed, sample.active()) : allowed;
    }

    private void startRamp() {
        climbing = false;
        ramp.restart();
    }

    private void pace(Sample sample, boolean grew) {
        quietNanos = sample.workWaits() || pauseNanos == REST ? 0 : quietNanos + sample.nanos();
        if (quietNanos >= QUIET_BEFORE_REST_NANOS) {
            pauseNanos = REST;
            return;
        }
        boolean changing = sample.blocked() > 0 || (sample.stuck() > base && sample.finished() > 0);
        long longest = changing ? BLOCKED_PAUSE_NANOS : LONGEST_PAUSE_NANOS;
        boolean urgent = pauseNanos == REST || (grew && sample.workWaits());
        long forCrowd = Math.min((sample.active() + sample.stuck()) * PAUSE_NANOS_PER_WORKER, LONGEST_PAUSE_NANOS / 2);
        pauseNanos = Math.max(urgent ? GROWING_PAUSE_NANOS : Math.min(2 * pauseNanos, longest), forCrowd);
    }
}
