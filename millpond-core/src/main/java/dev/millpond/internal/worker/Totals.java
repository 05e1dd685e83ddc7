package dev.millpond.internal.worker;

import dev.millpond.internal.task.Outcome;
import java.util.ArrayDeque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** How a pool's tasks have ended. Reading takes no lock, and is exact at rest. */
public final class Totals {
    /** A tally outlives its worker and is lent to the next, so no count is ever in transit. */
    private final List<Tally> tallies = new CopyOnWriteArrayList<>();

    private final Queue<Tally> unlent = new ArrayDeque<>();
    private final Map<Outcome, LongAdder> endedElsewhere = new EnumMap<>(Outcome.class);
    private final LongAdder refused = new LongAdder();

    Totals() {
        for (Outcome outcome : Outcome.values()) {
            endedElsewhere.put(outcome, new LongAdder());
        }
    }

    /** Lends a tally to the calling worker. */
    synchronized Tally lend(@Nullable KernelThread kernelThread) {
        Tally tally = unlent.poll();
        if (tally == null) {
            tally = new Tally(tallies.size());
            tallies.add(tally);
        }
        tally.kernelThread = kernelThread;
        return tally;
    }

    synchronized void giveBack(Tally tally) {
        tally.seat = null;
        unlent.add(tally);
    }

    /** Returns every tally, each at the index of its number. */
    List<Tally> tallies() {
        return tallies;
    }

    /** Counts tasks that did not end on a worker. */
    public void count(Outcome outcome, long tasks) {
        Objects.requireNonNull(endedElsewhere.get(outcome)).add(tasks);
    }

    public void countRefusal() {
        refused.increment();
    }

    long ended(Outcome outcome) {
        long sum = Objects.requireNonNull(endedElsewhere.get(outcome)).sum();
        for (Tally tally : tallies) {
            sum += tally.ended(outcome);
        }
        return sum;
    }

    /** Returns how many workers are inside a task. */
    public int busyWorkers() {
        int busy = 0;
        for (Tally tally : tallies) {
            busy += tally.isBusy() ? 1 : 0;
        }
        return busy;
    }

    /** Returns how many submissions were refused. */
    public long refused() {
        return refused.sum();
    }
}
