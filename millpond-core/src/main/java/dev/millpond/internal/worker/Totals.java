package dev.millpond.internal.worker;

import dev.millpond.internal.task.Outcome;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** How a pool's tasks have ended. Reading takes no lock, and is exact at rest. */
public final class Totals {
    /** A tally outlives its worker and is lent to the next, so no count is ever in transit. */
    private final List<Tally> tallies = new CopyOnWriteArrayList<>();

    private final Queue<Tally> unlent = new ArrayDeque<>();

    private final Map<Thread, Tally> lent = new ConcurrentHashMap<>();

    final LongAdder cancelledUnstarted = new LongAdder();
    final LongAdder refused = new LongAdder();

    Totals() {}

    /** Lends a tally to the calling worker. */
    synchronized Tally lend(@Nullable KernelThread kernelThread) {
        Tally tally = unlent.poll();
        if (tally == null) {
            tally = new Tally(tallies.size());
            tallies.add(tally);
        }
        lent.put(Thread.currentThread(), tally);
        tally.kernelThread = kernelThread;
        tally.worker = Thread.currentThread();
        return tally;
    }

    synchronized void giveBack(Tally tally) {
        lent.remove(Thread.currentThread());
        tally.worker = null;
        unlent.add(tally);
    }

    /** Returns every tally, each at the index of its number. */
    List<Tally> tallies() {
        return tallies;
    }

    /** Returns the calling thread's tally, if it is one of this pool's workers. */
    @Nullable
    Tally ofCurrentThread() {
        return lent.get(Thread.currentThread());
    }

    long ended(Outcome outcome) {
        long sum = outcome == Outcome.CANCELLED ? cancelledUnstarted.sum() : 0;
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

    /** Returns how many tasks are running inside another's wait for them. */
    public int nestedTasks() {
        return tallies.stream().mapToInt(tally -> tally.nesting.depth()).sum();
    }

    /** Returns how many submissions were refused. */
    public long refused() {
        return refused.sum();
    }
}
