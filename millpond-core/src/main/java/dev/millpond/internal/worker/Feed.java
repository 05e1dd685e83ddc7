package dev.millpond.internal.worker;

import dev.millpond.internal.queue.Lane;
import org.jspecify.annotations.Nullable;

/**
 * The order in which one worker takes from the backlog. Due timers and submissions alternate, and the lanes take turns,
 * so no source can shut out another. A turn is one task if tasks are long, and many if they are tiny: then staying on a
 * lane keeps its cache lines on this core, and the clock is read only once per turn.
 */
final class Feed extends Lane.Taker {
    private static final int LONGEST_TURN = 64;
    private static final long TURN_NANOS = 50_000;

    /** Losing this many races in a turn of tiny tasks costs more than a second worker on the lane gains. */
    private static final int CONTENDED = 4;

    private final Lane<Runnable>[] lanes;
    private final Lane<Runnable> ready;
    private int lane = Backlog.threadHash();
    private boolean timersFirst = true;
    private int turnLength = 1;
    private int leftInTurn = 1;
    private long turnStart;

    /** What a finished turn was like. */
    enum Pace {
        SLOW,
        QUICK,
        QUICK_AND_CONTENDED
    }

    Feed(Backlog backlog) {
        this.lanes = backlog.lanes;
        this.ready = backlog.ready;
    }

    @Nullable
    Runnable next() {
        if (timersFirst) {
            Runnable timer = ready.poll(this);
            if (timer != null) {
                timersFirst = false;
                return timer;
            }
        }
        timersFirst = true;
        for (int tried = 0; tried < lanes.length; tried++, lane++) {
            Runnable submission = lanes[lane & (lanes.length - 1)].poll(this);
            if (submission != null) {
                return submission;
            }
        }
        return ready.poll(this);
    }

    /** Makes the next take a due timer, if there is one. */
    void preferTimers() {
        timersFirst = true;
    }

    /** Counts one task against the turn, and returns whether that used it up. */
    boolean spend() {
        return --leftInTurn == 0;
    }

    Pace endTurn(long now) {
        boolean inTime = now - turnStart < TURN_NANOS;
        Pace pace = !inTime || turnLength < LONGEST_TURN
                ? Pace.SLOW
                : lostRaces < CONTENDED ? Pace.QUICK : Pace.QUICK_AND_CONTENDED;
        turnLength = inTime ? Math.min(2 * turnLength, LONGEST_TURN) : 1;
        leftInTurn = turnLength;
        turnStart = now;
        lostRaces = 0;
        // After a timer the lane has not had its turn yet.
        lane += timersFirst ? 1 : 0;
        return pace;
    }
}
