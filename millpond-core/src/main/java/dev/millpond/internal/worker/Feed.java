package dev.millpond.internal.worker;

import dev.millpond.internal.queue.Lane;
import org.jspecify.annotations.Nullable;

/**
 * Which queue one worker takes from, and for how long. While there are both, due timers and submissions alternate. A
 * turn on a lane is one task if tasks are long, and many if they are tiny, so the clock is read only now and then. After
 * a turn the worker goes to a lane that nobody has served since it last looked, so none starves. Otherwise it goes to its
 * own, or stays, which keeps cache lines on one core.
 */
final class Feed extends Lane.Taker {
    private static final int LONGEST_TURN = 256;
    private static final long TURN_NANOS = 50_000;

    /** Losing this many races in a turn of tiny tasks costs more than a second worker on the lane gains. */
    private static final int CONTENDED = 4;

    /** What a finished turn was like. */
    enum Pace {
        SLOW,
        QUICK,
        /** Quick, and shared with another worker, and there is no other lane to go to. */
        CROWDED
    }

    private final Lane ready;
    private final Lane[] lanes;
    private final long[] progressSeen;
    private final int home;
    private int current;
    private boolean timersNext = true;
    private boolean alternating;
    private boolean wasContended;
    private int turnLength = 1;
    private int leftInTurn = 1;
    private long turnStart;

    Feed(Backlog backlog) {
        this.ready = backlog.ready;
        this.lanes = backlog.lanes;
        this.progressSeen = new long[lanes.length];
        this.home = wrap(Backlog.threadHash());
        this.current = home;
    }

    /** Returns the queue to take from now, or null if all are empty. */
    @Nullable
    Lane pick() {
        Lane submissions = laneWithWork();
        boolean timersDue = !ready.isEmpty();
        boolean takeTimers = timersDue && (timersNext || submissions == null);
        alternating = timersDue && submissions != null;
        timersNext = !takeTimers;
        return takeTimers ? ready : submissions;
    }

    /** Returns how many tasks may be taken from the queue just picked. */
    int allowance() {
        return alternating ? 1 : leftInTurn;
    }

    /** Counts tasks against the turn, and returns whether that used it up. */
    boolean spend(int tasks) {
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

    Pace endTurn(long now) {
        long took = now - turnStart;
        boolean quick = took < TURN_NANOS && turnLength == LONGEST_TURN;
        int previous = current;
        current = nextLane();
        // One contended turn may be a visit from a worker that is about to go back to its own lane.
        boolean contended = lostRaces >= CONTENDED && current == previous;
        Pace pace = !quick ? Pace.SLOW : contended && wasContended ? Pace.CROWDED : Pace.QUICK;
        wasContended = contended && pace != Pace.CROWDED;
        long fitting = turnLength * TURN_NANOS / (took + 1);
        turnLength = (int) Math.max(1, Math.min(fitting, Math.min(4 * turnLength, LONGEST_TURN)));
        leftInTurn = turnLength;
        turnStart = now;
        lostRaces = 0;
        return pace;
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
