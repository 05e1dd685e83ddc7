package dev.millpond.internal.worker;

import static dev.millpond.internal.timer.TimerNode.NEVER;

import dev.millpond.internal.queue.Ranking;
import dev.millpond.internal.sizing.Policy;
import dev.millpond.internal.timer.TimerNode;
import org.jspecify.annotations.Nullable;

/**
 * Sets the target of awake workers from the {@link Policy}. It starts when work waits with the target reached, and the
 * supervisor then takes samples until the policy rests.
 *
 * <p>The target is only lent. If hundreds of workers turn from blocking to computing, the supervisor may wait behind them
 * all for a processor. So a worker that finds it overdue drops the target to the base, until the next sample.
 *
 * <p>Long computations are not made up for, since more threads would only slow them. But work of a higher priority must not wait
 * for one to end, so it gets one worker more, which starts nothing less urgent and stands down when that work has been taken.
 */
final class Sizing {
    private static final long OVERDUE_NANOS = 3_000_000;

    /** Sampling takes at most about one part in this many of the time. */
    private static final int SHARE = 10;

    private static final long LONGEST_EXTRA_PAUSE_NANOS = 8_000_000;

    private final Engine engine;
    private volatile long lentUntil = NEVER;

    /** The priority that the extra worker is not for, or {@code RANKS} if there is no such worker. */
    private volatile int outranked = Ranking.RANKS;

    private volatile int ordinaryTarget;

    // The supervisor's own. A pool that is never sized makes none of them.
    private @Nullable Sampler sampler;
    private @Nullable Policy policy;
    private @Nullable Limits policyLimits;
    private long sampleAt = NEVER;
    private long lastTook;

    Sizing(Engine engine) {
        this.engine = engine;
    }

    /** Wakes the supervisor, for a caller that {@link Idlers#call} sent to do so. */
    void start() {
        lentUntil = TimerNode.after(engine.now(), OVERDUE_NANOS);
        engine.supervisor.wakeBy(0);
    }

    /** Takes back the target if the supervisor is overdue. */
    void checkLoan(long now) {
        if (lentUntil < now && engine.headcount.isAboveBase()) {
            setTarget(0);
        }
    }

    /** Takes a sample if one is due, and returns when the next is. Only the supervisor calls this. */
    long sampleIfDue(long now) {
        Limits limits = engine.headcount.limits();
        if (!engine.headcount.isSizing()) {
            return NEVER;
        }
        if (sampleAt == NEVER || sampleAt <= now || !arePolicyLimits(limits)) {
            try {
                resize(limits, now);
            } catch (OutOfMemoryError fullHeap) {
                Log.trouble(engine, "could not sample its workers, and will try again", fullHeap);
                planSample(now + LONGEST_EXTRA_PAUSE_NANOS);
            }
            if (sampleAt == NEVER) {
                engine.idlers.change(Headcount.STOP_SIZING);
            }
            engine.callWorkerIfWorkWaits();
        }
        return sampleAt;
    }

    private void resize(Limits limits, long now) {
        if (!engine.headcount.isElastic()) {
            outranked = Ranking.RANKS;
            planSample(NEVER);
            return;
        }
        if (sampler == null) {
            sampler = new Sampler(engine);
        }
        if (policy == null || !arePolicyLimits(limits)) {
            policy = new Policy(engine.headcount.baseOf(limits), limits.max());
            policyLimits = limits;
        }
        int target = policy.next(sampler.sample(now, sampleAt));
        long took = engine.now() - now;
        // One slow sample may only have lost its processor.
        long cost = Math.min(SHARE * Math.min(took, lastTook), LONGEST_EXTRA_PAUSE_NANOS);
        lastTook = took;
        planSample(policy.pauseNanos() == Policy.REST ? NEVER : now + Math.max(policy.pauseNanos(), cost));
        ordinaryTarget = target;
        setTarget(withRoomForUrgentWork(target, sampler.longByRank));
    }

    private int withRoomForUrgentWork(int target, int[] longByRank) {
        int computing = longByRank[Ranking.HIGH] + longByRank[Ranking.NORMAL] + longByRank[Ranking.LOW];
        int lowest = longByRank[Ranking.LOW] > 0
                ? Ranking.LOW
                : longByRank[Ranking.NORMAL] > 0 ? Ranking.NORMAL : Ranking.HIGH;
        boolean heldUp = computing >= target && engine.backlog.outranks(lowest);
        outranked = heldUp ? lowest : Ranking.RANKS;
        return heldUp ? Math.max(target, longByRank[lowest]) + 1 : target;
    }

    /** Returns the priority from which on a worker is not to start a group's turn now. It may leave too many workers awake. */
    int firstBarredRank() {
        int rank = outranked;
        if (rank == Ranking.RANKS || engine.backlog.outranks(rank)) {
            return rank;
        }
        setTarget(ordinaryTarget);
        outranked = Ranking.RANKS;
        return Ranking.RANKS;
    }

    private void planSample(long time) {
        sampleAt = time;
        lentUntil = TimerNode.after(time, OVERDUE_NANOS);
    }

    /** Does without a record's {@code equals}, whose first call takes tens of milliseconds. */
    private boolean arePolicyLimits(Limits limits) {
        return policyLimits != null && policyLimits.min() == limits.min() && policyLimits.max() == limits.max();
    }

    private void setTarget(int target) {
        engine.changeHeadcount(headcount -> headcount.setTarget(target));
    }
}
