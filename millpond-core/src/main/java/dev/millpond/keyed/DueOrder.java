package dev.millpond.keyed;

import static dev.millpond.internal.timer.TimerNode.NEVER;

import dev.millpond.internal.timer.TimerNode;
import dev.millpond.internal.timer.Wheel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Entries by deadline. Most of a table's entries have one of a few time-outs, and so come in order already. Those wait in a few rolls, where they never
 * move. The rest go into a wheel. Not thread-safe.
 *
 * <p><b>Invariant.</b> Each roll is in order of deadline, and {@link #attention} is never later than the first deadline.
 */
final class DueOrder {
    private static final int MOST_RUNS = 4;

    /** How many entries one call of {@link #expire} may take from the rolls, or move in the wheel. */
    private static final int STEP = 512;

    /** A nursery takes 16 KB, and there may be a table for each of many connections. */
    private static final int SIZE_FOR_NURSERY = 128;

    private static final class Run {
        final Roll<Entry> entries = new Roll<>(true);
        long last;
    }

    private final List<Run> runs = new ArrayList<>(MOST_RUNS);
    private final Wheel wheel = new Wheel(SIZE_FOR_NURSERY);
    private int inRuns;

    /** A lower bound: a removal leaves it too early, which costs one idle call of {@link #expire}. */
    private long firstInRuns = NEVER;

    boolean isEmpty() {
        return inRuns + wheel.size() == 0;
    }

    /** Returns when {@link #expire} must next be called. */
    long attention() {
        return Math.min(firstInRuns, wheel.attention());
    }

    void add(Entry entry, long now) {
        long deadline = entry.deadline();
        Run run = runFor(deadline);
        if (run == null) {
            wheel.add(entry, now);
            return;
        }
        run.entries.add(entry);
        wheel.number(entry);
        run.last = deadline;
        inRuns++;
        firstInRuns = Math.min(firstInRuns, deadline);
    }

    /** Removes an entry if it is here. */
    void remove(Entry entry) {
        if (entry.timedPage == null) {
            wheel.remove(entry);
        } else {
            entry.timedPage.roll.remove(entry);
            inRuns--;
        }
    }

    /** Removes and passes on some of the entries that are due, soonest first. If the action throws, it must have changed nothing. */
    void expire(long now, Consumer<Entry> action) {
        // Gathered first, since the action may add and remove.
        List<Entry> due = new ArrayList<>();
        int done = 0;
        try {
            wheel.expire(now, STEP, node -> due.add((Entry) node));
            boolean wheelHasMore = !due.isEmpty() && wheel.attention() <= now;
            takeFromRuns(wheelHasMore ? due.get(due.size() - 1).deadline() : now, due);
            due.sort(TimerNode::compareDue);
            for (; done < due.size() && due.get(done).deadline() <= firstInRuns; done++) {
                action.accept(due.get(done));
            }
        } finally {
            for (; done < due.size(); done++) {
                remove(due.get(done));
                wheel.restore(due.get(done));
            }
        }
    }

    private void takeFromRuns(long until, List<Entry> due) {
        Entry first = firstOfRuns();
        for (int left = STEP; left > 0 && first != null && first.deadline() <= until; left--) {
            due.add(first);
            remove(first);
            first = firstOfRuns();
        }
        firstInRuns = first == null ? NEVER : first.deadline();
    }

    private @Nullable Entry firstOfRuns() {
        Entry first = null;
        for (int index = 0; index < runs.size(); index++) {
            Roll<Entry> entries = runs.get(index).entries;
            if (!entries.isEmpty() && (first == null || entries.first().compareDue(first) < 0)) {
                first = entries.first();
            }
        }
        return first;
    }

    /** Returns the run that the deadline fits most closely, which leaves the others for shorter time-outs. */
    private @Nullable Run runFor(long deadline) {
        Run best = null;
        for (int index = 0; index < runs.size(); index++) {
            Run run = runs.get(index);
            if (run.last > deadline && run.entries.isEmpty()) {
                run.last = 0;
            }
            if (run.last <= deadline && (best == null || run.last > best.last)) {
                best = run;
            }
        }
        if (best == null && runs.size() < MOST_RUNS) {
            best = new Run();
            runs.add(best);
        }
        return best;
    }
}
