package dev.millpond.internal.worker;

import dev.millpond.internal.queue.Lane;
import org.jspecify.annotations.Nullable;

/**
 * Which lane one worker takes from, and for how long. A turn is one task if tasks are long, and many if they are tiny,
 * so the clock is read only now and then. After a turn the worker goes to a lane that nobody has served since it last
 * looked, so none starves. Otherwise it prefers its own and then stays, which keeps cache lines on one core.
 */
final class Feed extends Lane.Taker {
    private static final int LONGEST_TURN = Integer.getInteger("turn", 256);
    private static final long TURN_NANOS = 50_000;

    /** Losing this many races in a turn of tiny tasks costs more than a second worker on the lane gains. */
    private static final int CONTENDED = Integer.getInteger("cont", 4);

    /** What a finished turn was like. */
    enum Pace {
        SLOW,
        QUICK,
        /** Quick, and shared with another worker, and there is no other lane to go to. */
        CROWDED
    }

    private final Lane[] lanes;
    private final long[] progressSeen;
    private final int home;
    private int current;
    private int turnLength = 1;
    private int leftInTurn = 1;
    private long turnStart;

    Feed(Lane[] lanes) {
        this.lanes = lanes;
        this.progressSeen = new long[lanes.length];
        this.home = wrap(Backlog.threadHash());
        this.current = home;
    }

    /** Returns the current lane, or if that is empty the next that is not, or null. */
    @Nullable
    Lane laneWithWork() {
        for (int step = 0; step < lanes.length; step++) {
            int index = wrap(current + step);
            if (!lanes[index].isEmpty()) {
                current = index;
                return lanes[index];
            }
        }
        return null;
    }

    int leftInTurn() {
        return leftInTurn;
    }

    /** Counts tasks against the turn, and returns whether that used it up. */
    boolean spend(int tasks) {
        leftInTurn -= tasks;
        return leftInTurn <= 0;
    }

    Pace endTurn(long now) {
        boolean inTime = now - turnStart < TURN_NANOS;
        boolean quick = inTime && turnLength == LONGEST_TURN;
        int previous = current;
        current = nextLane();
        Pace pace = !quick ? Pace.SLOW : lostRaces >= CONTENDED && current == previous ? Pace.CROWDED : Pace.QUICK;
        turnLength = inTime ? Math.min(2 * turnLength, LONGEST_TURN) : Math.max(1, (int) (turnLength * TURN_NANOS / 2 / (now - turnStart)));
        leftInTurn = turnLength;
        turnStart = now;
        lostRaces = 0;
        return pace;
    }

    private int nextLane() {
        progressSeen[current] = lanes[current].progress();
        for (int step = 1; step < lanes.length; step++) {
            int index = wrap(current + step);
            long progress = lanes[index].progress();
            if (progress == progressSeen[index] && !lanes[index].isEmpty()) {
                return index;
            }
            progressSeen[index] = progress;
        }
        return lanes[home].isEmpty() ? current : home;
    }

    private int wrap(int index) {
        return index & (lanes.length - 1);
    }
}
