package dev.millpond.internal.worker;

import dev.millpond.internal.queue.Lane;
import dev.millpond.internal.queue.Ranking;
import org.jspecify.annotations.Nullable;

/**
 * Which queue one worker takes from, and for how long. Priority comes first. At normal priority, groups
 * alternate with the pool's own tasks, and among those, due timers alternate with submissions. A
 * turn on a lane is one task if tasks are long, and many if they are tiny, so the clock is read only now and then. After
 * a turn the worker goes to a lane that nobody has served since it last looked, so none starves. Otherwise it goes to its
 * own, or stays, which keeps cache lines on one core.
 */
final class Feed extends Lane.Taker {
    private static final int LONGEST_TURN = 256;
    private static final long TURN_NANOS = 50_000;

    /** A turn with this many lost races was shared with another worker. */
    private static final int CONTENDED = 4;

    private final Lane ready;
    private final Turns turns;
    private final Ranking ranking = new Ranking();
    private final Lane[] lanes;
    private final long[] progressSeen;
    private final int home;
    private int current;
    private boolean timersNext = true;
    private boolean turnsNext = true;
    private boolean pickedTurns;
    private int ration;
    private boolean contended;
    private int nanosPerTask;
    private int turnLength = 1;
    private int leftInTurn = 1;
    private long turnStart;

    Feed(Backlog backlog) {
        this.ready = backlog.ready;
        this.turns = backlog.turns;
        this.lanes = backlog.lanes;
        this.progressSeen = new long[lanes.length];
        this.home = wrap(Backlog.threadHash());
        this.current = home;
    }

    /** Returns the queue to take from now, or null if all are empty. Groups' turns from the given priority down are left. */
    @Nullable
    Lane pick(int firstBarredRank) {
        Lane submissions = laneWithWork();
        boolean timersDue = !ready.isEmpty();
        int ranks = turns.waiting() & ((1 << firstBarredRank) - 1);
        ration = Integer.MAX_VALUE;
        pickedTurns = false;
        if (ranks != 0) {
            boolean ownWork = timersDue || submissions != null;
            int normal = 1 << Ranking.NORMAL;
            int rank = ranking.pick(ownWork ? ranks | normal : ranks);
            ration = ranking.allowance();
            pickedTurns = rank != Ranking.NORMAL || ((ranks & normal) != 0 && (turnsNext || !ownWork));
            turnsNext = rank == Ranking.NORMAL ? !pickedTurns : turnsNext;
            if (pickedTurns) {
                return turns.lane(rank);
            }
        }
        boolean takeTimers = timersDue && (timersNext || submissions == null);
        if (timersDue && submissions != null) {
            ration = 1;
        }
        timersNext = !takeTimers;
        return takeTimers ? ready : submissions;
    }

    /** Returns how many tasks may be taken from the queue just picked. */
    int allowance() {
        return pickedTurns ? ration : Math.min(ration, leftInTurn);
    }

    /** Returns whether the queue just picked holds turns, and not tasks. */
    boolean pickedTurns() {
        return pickedTurns;
    }

    /** Leaves a lane that has run dry. Following right behind its submitter would take each cache line from under it. */
    void moveOn() {
        current = wrap(current + 1);
    }

    /** Notes that another worker was going through the same group. */
    void noteShared() {
        lostRaces += CONTENDED;
    }

    /** Counts tasks against the turn, and returns whether that used it up. */
    boolean spend(int tasks) {
        ranking.started(tasks);
        leftInTurn -= tasks;
        return leftInTurn <= 0;
    }

    /** Returns whether the next task will be a due timer, if there is one. */
    boolean takesTimerNext() {
        return timersNext;
    }

    /** Starts afresh after a rest, since the tasks before it say little about those to come. */
    void restart() {
        timersNext = true;
        turnLength = Math.min(turnLength, 4);
        leftInTurn = turnLength;
    }

    /** Ends a turn, and chooses the lane and the length of the next. */
    void endTurn(long now) {
        int previous = current;
        current = nextLane();
        contended = lostRaces >= CONTENDED && current == previous;
        lostRaces = 0;
        // A group's turn may have run more tasks than were left.
        long perTask = (now - turnStart) / (turnLength - leftInTurn);
        // The few tasks of a short turn may be a fluke, so they never count as tiny.
        nanosPerTask = turnLength < LONGEST_TURN / 8 ? Integer.MAX_VALUE : (int) Math.min(perTask, Integer.MAX_VALUE);
        turnLength = (int) Math.max(1, Math.min(TURN_NANOS / (perTask + 1), Math.min(4 * turnLength, LONGEST_TURN)));
        leftInTurn = turnLength;
        turnStart = now;
    }

    /** Returns the pace of the last turn. */
    int nanosPerTask() {
        return nanosPerTask;
    }

    /** Returns whether the last turn was shared with another worker, with no other lane to go to. */
    boolean wasContended() {
        return contended;
    }

    private @Nullable Lane laneWithWork() {
        for (int step = 0; step < lanes.length; step++) {
            int index = wrap(current + step);
            if (!lanes[index].isEmpty()) {
                current = index;
                return lanes[index];
            }
        }
        return null;
    }

    private int nextLane() {
        int next = current;
        for (int step = 0; step < lanes.length; step++) {
            int index = wrap(current + step);
            long progress = lanes[index].progress();
            boolean served = progress != progressSeen[index];
            progressSeen[index] = progress;
            if ((!served || index == home) && !lanes[index].isEmpty()) {
                next = index;
                if (!served) {
                    break;
                }
            }
        }
        return next;
    }

    private int wrap(int index) {
        return index & (lanes.length - 1);
    }
}
