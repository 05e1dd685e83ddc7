package dev.millpond.internal.worker;

import java.util.concurrent.locks.LockSupport;

/**
 * When one worker stands aside for another that is racing through tiny tasks. Two on a lane are then slower than one, and
 * a parked one would be woken again by the very next submission. So it naps instead, and counts as searching meanwhile:
 * submitters wake nobody, and if the racing worker blocks, the tasks behind it wait for one nap at most.
 *
 * <p>Whether two are slower than one is measured. After a nap the worker compares the other's pace alone with their pace
 * together, and if the nap was a mistake it takes none for a while.
 */
final class Napping {
    private static final long SHORTEST_NANOS = 50_000;
    private static final long LONGEST_NANOS = 800_000;

    /** Beside a task this long, a lost race costs nothing to speak of. */
    private static final int LONGEST_TINY_TASK_NANOS = 1_000;

    private static final int SHORTEST_BAN_TURNS = 8;
    private static final int LONGEST_BAN_TURNS = 512;
    private static final int NONE = Integer.MAX_VALUE;

    private final Standby standby;
    private long ownReport;
    private long napNanos = SHORTEST_NANOS;
    private boolean wasContended;
    private int banTurns = SHORTEST_BAN_TURNS;
    private int bannedTurnsLeft;

    /** The nanoseconds per task of two workers together, if that is the reason for the coming nap. */
    private int paceTogether = NONE;

    Napping(Standby standby) {
        this.standby = standby;
    }

    /** Returns whether to nap after a turn. If so, {@link #nap} must follow. */
    boolean afterTurn(int nanosPerTask, boolean contended) {
        // One contended turn may be a visit from a worker that is about to go back to its own lane.
        boolean lasting = contended && wasContended && nanosPerTask < LONGEST_TINY_TASK_NANOS;
        wasContended = contended;
        if (bannedTurnsLeft > 0) {
            bannedTurnsLeft--;
        } else if (lasting && standby.nappers.tryAcquire()) {
            wasContended = false;
            paceTogether = nanosPerTask / 2;
            return true;
        }
        ownReport = standby.report(nanosPerTask, ownReport);
        return false;
    }

    /** Returns whether to nap on finding no work. If so, {@link #nap} must follow. */
    boolean insteadOfParking() {
        if (standby.otherSprint(ownReport) != NONE && standby.nappers.tryAcquire()) {
            return true;
        }
        napNanos = SHORTEST_NANOS;
        return false;
    }

    void nap() {
        Thread.interrupted();
        LockSupport.parkNanos(this, napNanos);
        standby.nappers.release();
        napNanos = Math.min(2 * napNanos, LONGEST_NANOS);
        if (paceTogether == NONE) {
            return;
        }
        if (standby.otherSprint(ownReport) <= paceTogether) {
            banTurns = SHORTEST_BAN_TURNS;
        } else {
            napNanos = SHORTEST_NANOS;
            bannedTurnsLeft = banTurns;
            banTurns = Math.min(2 * banTurns, LONGEST_BAN_TURNS);
        }
        paceTogether = NONE;
    }
}
