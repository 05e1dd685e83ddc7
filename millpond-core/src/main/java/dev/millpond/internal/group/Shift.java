package dev.millpond.internal.group;

import dev.millpond.internal.queue.Ranking;
import dev.millpond.internal.task.Outcome;
import dev.millpond.internal.worker.Engine;
import dev.millpond.internal.worker.Lead;
import dev.millpond.internal.worker.Seat;
import org.jspecify.annotations.Nullable;

/**
 * A thread's turn at a {@link Dispenser}. To the group it is one callback. It runs task after task without the group's lock, for as
 * long as a {@link Stretch} may, and each counts as accepted when it starts.
 */
public final class Shift extends Call {
    private static final int MOST_TASKS = 1024;

    private final Dispenser dispenser;
    private final Node node;

    /** What the dispenser has set aside for the task in hand, such as its key. Guarded by the dispenser's lock. */
    public @Nullable Object held;

    // The dispenser sets these under its guard, when the shift comes to it.
    @Nullable
    Hand hand;

    /** Whether it left nothing behind that it could have had, and whether it left another shift queued. */
    boolean hasCaughtUp;

    boolean hasRelief;

    int ran;

    /** When it last read the clock, which is not long ago unless its tasks have just grown slow. */
    long now;

    Shift(Dispenser dispenser) {
        super(dispenser, null);
        this.dispenser = dispenser;
        this.node = dispenser.node;
    }

    /** Returns how the last task ended, or null if it awaits a stage. Only that one can have done otherwise than complete. */
    @Nullable
    Outcome work(Occupant runner, Seat thread, int allowance) {
        Engine engine = node.engine();
        // Between two tasks, the pool's counts alone would say that it is idle.
        engine.underway.begin();
        try {
            return runTasks(runner, thread, Math.min(allowance, MOST_TASKS));
        } finally {
            dispenser.recount(ran - 1);
            engine.underway.end();
        }
    }

    private @Nullable Outcome runTasks(Occupant runner, Seat thread, int allowance) {
        Engine engine = node.engine();
        int news = engine.backlog.news.get();
        long start = engine.now();
        now = start;
        Outcome last = Outcome.COMPLETED;
        for (Runnable task = dispenser.begin(this); task != null; ) {
            if (ran++ > 0) {
                engine.backlog.intake.accept(1);
            }
            last = runner.runInShift(thread, task);

            if (last == null) {
                if (task instanceof Member member && member.awaitsStage()) {
                    return null;
                }
                last = Outcome.CANCELLED;
                engine.totals.count(last, 1);
            }
            boolean goesOn = last == Outcome.COMPLETED
                    && ran < allowance
                    && engine.backlog.news.get() == news
                    && hasTimeLeft(start);
            task = next(goesOn, thread.lead);
        }
        return last;
    }

    private @Nullable Runnable next(boolean goesOn, Lead lead) {
        Runnable task = goesOn && hand != null && Dispatch.mayGoOn(node) ? hand.take() : null;
        if (task != null) {
            return task;
        }
        if (goesOn && hasCaughtUp && lead.isDue()) {
            lead.give(dispenser, Dispenser.ARRIVALS);
        }
        return dispenser.next(this, goesOn);
    }

    private boolean hasTimeLeft(long start) {
        // Read without the lock, which can only mistime a look.
        boolean othersWait = node.queued + node.due > (hasRelief ? 1 : 0);
        if (othersWait || Stretch.looksAtClock(ran)) {
            now = node.now();
        }
        return now - start <= Stretch.TURN_NANOS
                && !(Stretch.yieldsToOthers(node) && node.engine().backlog.outranks(Ranking.LOW));
    }

    void endWithStage() {
        var unused = dispenser.next(this, false);
    }

    @Override
    protected void call() {
        throw new IllegalStateException("A shift is worked, not called");
    }
}
