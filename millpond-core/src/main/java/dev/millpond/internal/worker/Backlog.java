package dev.millpond.internal.worker;

import dev.millpond.internal.queue.Lane;
import dev.millpond.internal.task.Outcome;
import dev.millpond.internal.task.Task;
import dev.millpond.internal.timer.TimerNode;
import dev.millpond.internal.timer.Timers;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Every task that a pool has accepted and not yet started. Each is in a lane, a wheel or the ready queue, where any
 * worker can reach it. The only move is from a wheel to the ready queue, so whatever must see every task looks at the
 * wheels first.
 */
public final class Backlog {
    /** Submissions. Each thread keeps to one lane, which keeps its tasks in order. */
    final Lane[] lanes;

    /** Timers that have come due. It is never closed or full, and it does not wait behind the lanes. */
    final Lane ready;

    final Timers timers;

    /** Changes after timers have been added to {@link #ready}. It is cheaper to watch than the queue itself. */
    final AtomicInteger collections = new AtomicInteger();

    /** About when the oldest timer in {@link #ready} was put there. */
    volatile long readySince;

    private final Totals totals;
    private final long limit;
    private final int chunkSize;
    private final Consumer<TimerNode> makeReady;

    /** How many more tasks may be accepted before they have to be counted again. */
    private final AtomicLong allowance;

    private final AtomicLong cancelsUntilSweep;

    Backlog(Settings settings, Totals totals) {
        Tuning tuning = settings.tuning();
        this.totals = totals;
        this.limit = tuning.pendingLimit();
        this.chunkSize = tuning.chunkSize();
        this.allowance = new AtomicLong(limit);
        this.cancelsUntilSweep = new AtomicLong(chunkSize);
        // One lane and one stripe give a one-thread pool its order.
        int width = settings.maxWorkers() == 1
                ? 1
                : Math.min(Integer.highestOneBit(4 * tuning.processors() - 1), TimerNode.MAX_STRIPES);
        this.lanes = new Lane[width];
        for (int index = 0; index < width; index++) {
            lanes[index] = new Lane(chunkSize, this::reserve);
        }
        this.ready = new Lane(chunkSize, slots -> true);
        this.makeReady = ready::offer;
        this.timers = new Timers(width, chunkSize, this::reserve);
    }

    /** Picks the calling thread's lane and stripe. Ids are handed out in sequence, so their low bits spread well. */
    public static int threadHash() {
        return (int) Thread.currentThread().getId();
    }

    /** Moves due timers to the ready queue, a bounded number per call, and returns how many. */
    int collectDue(long now) {
        if (timers.attention() > now) {
            return 0;
        }
        if (ready.isEmpty()) {
            readySince = now;
        }
        int count = timers.expire(now, makeReady);
        if (count > 0) {
            collections.incrementAndGet();
        }
        return count;
    }

    /** Returns whether a worker could start something now. */
    boolean hasWork() {
        return hasSubmissions() || !ready.isEmpty();
    }

    boolean hasSubmissions() {
        for (Lane lane : lanes) {
            if (!lane.isEmpty()) {
                return true;
            }
        }
        return false;
    }

    boolean isEmpty() {
        return timers.isEmpty() && !hasWork();
    }

    /** Refuses all later submissions and armings, and removes and returns the entries that match. */
    List<Runnable> close(Predicate<Object> matches) {
        for (Lane lane : lanes) {
            lane.close();
        }
        List<TimerNode> disarmed = timers.close(matches::test);
        List<Runnable> removed = new ArrayList<>();
        removeQueued(matches, removed::add);
        disarmed.sort(TimerNode::compareDue);
        removed.addAll(disarmed);
        return removed;
    }

    /**
     * Notes that a cancelled task may have left a dead entry in a queue. Workers skip those, but if all are blocked the
     * entries pile up, so they are swept as often as the cancels have paid for.
     */
    void noteDeadEntry() {
        if (cancelsUntilSweep.decrementAndGet() == 0) {
            cancelsUntilSweep.set(Math.max(chunkSize, sweep() / 2));
        }
    }

    /** Removes dead entries, and returns how many slots it had to pass that it will pass again. */
    long sweep() {
        return removeQueued(entry -> entry instanceof Task task && task.isDone(), entry -> {});
    }

    private long removeQueued(Predicate<Object> matches, Consumer<Runnable> removed) {
        long slotsKept = 0;
        for (Lane lane : lanes) {
            slotsKept += lane.removeIf(matches, removed);
        }
        return slotsKept + ready.removeIf(matches, removed);
    }

    private boolean reserve(int tasks) {
        if (allowance.addAndGet(-tasks) >= 0) {
            return true;
        }
        long room = limit - unfinished();
        allowance.set(room - tasks);
        return room > 0;
    }

    /** Returns how many tasks have ever been accepted. */
    public long accepted() {
        long accepted = timers.accepted();
        for (Lane lane : lanes) {
            accepted += lane.accepted();
        }
        return accepted;
    }

    /** Returns how many tasks have ended in the given way. */
    public long ended(Outcome outcome) {
        return totals.ended(outcome) + (outcome == Outcome.CANCELLED ? timers.cancelled() : 0);
    }

    /** Returns how many accepted tasks have not ended, running ones included. */
    public long unfinished() {
        long ended = 0;
        for (Outcome outcome : Outcome.values()) {
            ended += ended(outcome);
        }
        return accepted() - ended;
    }

    /** Returns how many tasks are waiting for their time to come. */
    public long scheduled() {
        return timers.size();
    }
}
