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
 * worker can reach it. Once the wheels are closed, the only move is from a wheel to the ready queue, so whatever must
 * see every task looks at the wheels first.
 */
public final class Backlog {
    /** This many empty slots take about as much memory as a small task, and as much time to sweep as a cancel. */
    private static final int SLOTS_PER_TASK = 8;

    /** Submissions. Each thread keeps to one lane, which keeps its tasks in order. */
    final Lane[] lanes;

    /** Timers that have come due. It is never closed or full, and it does not wait behind the lanes. */
    final Lane ready;

    final Timers timers;

    /** Changes when a worker should look up from its lane: timers have come due, or too many workers are awake. */
    final AtomicInteger news = new AtomicInteger();

    /** About when the oldest timer in {@link #ready} was put there. */
    volatile long readySince;

    /** In a one-thread pool, the latest deadline that has been put in {@link #ready}. Written under the stripe's lock. */
    private volatile long latestReady;

    /** Whether the pool has never been allowed more than one thread. Cleared under the stripe's lock. */
    private volatile boolean ordered;

    private final Totals totals;

    private final int chunkSize;
    private final Consumer<TimerNode> makeReady;

    private final AtomicLong cancelsUntilSweep;

    Backlog(Settings settings, Totals totals) {
        Tuning tuning = settings.tuning();
        this.totals = totals;
        PendingLimit limit = new PendingLimit(tuning.pendingLimit(), this::load);
        this.chunkSize = tuning.chunkSize();

        this.cancelsUntilSweep = new AtomicLong(chunkSize);
        this.ordered = settings.limits().max() == 1;
        // One lane and one stripe give a one-thread pool its order.
        int width = ordered ? 1 : Math.min(Integer.highestOneBit(4 * tuning.processors() - 1), TimerNode.MAX_STRIPES);
        this.lanes = new Lane[width];
        for (int index = 0; index < width; index++) {
            lanes[index] = new Lane(chunkSize, limit::reserve);
        }
        this.ready = new Lane(chunkSize, slots -> true);
        this.makeReady = timer -> {
            if (width == 1) {
                latestReady = Math.max(latestReady, timer.deadline());
            }
            ready.offer(timer);
        };
        this.timers = new Timers(width, chunkSize, limit::reserve);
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
            news.incrementAndGet();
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

    /** Refuses all later submissions and armings, and removes and returns the periodic tasks. */
    List<Runnable> close() {
        List<Runnable> removed = new ArrayList<>(close(Task::isPeriodic));
        removeQueued(Task::isPeriodic, removed::add);
        return removed;
    }

    /** Refuses all later submissions and armings, and removes and returns everything. */
    List<Runnable> closeAndDrain() {
        List<TimerNode> disarmed = close(timer -> true);
        List<Runnable> removed = new ArrayList<>();
        for (Lane lane : lanes) {
            removed.addAll(lane.drain());
        }
        removed.addAll(ready.drain());
        disarmed.sort(TimerNode::compareDue);
        removed.addAll(disarmed);
        return removed;
    }

    private List<TimerNode> close(Predicate<TimerNode> toDisarm) {
        for (Lane lane : lanes) {
            lane.close();
        }
        return timers.close(toDisarm);
    }

    /**
     * Keeps a one-thread pool's timers in order when a fixed rate is catching up: if later timers are ready already, they
     * go back to the wheel, to be collected again after it. Returns whether they did.
     */
    boolean reorderAfterArming(TimerNode overdue) {
        if (!ordered || overdue.deadline() >= latestReady || ready.isEmpty()) {
            return false;
        }
        // Only the caller takes from the queue, so each timer can be armed before it is removed, and a full heap loses
        // none.
        timers.takeBack(arm -> ready.removeIf(
                timer -> {
                    if (ordered) {
                        arm.accept((TimerNode) timer);
                    }
                    return ordered;
                },
                timer -> {}));
        return true;
    }

    boolean keepsOrder() {
        return ordered;
    }

    /** Prepares for a second worker. The lock waits out a {@link #reorderAfterArming}, which needs to be the only one. */
    void giveUpOrder() {
        if (ordered) {
            timers.whileLocked(() -> ordered = false);
        }
    }

    /**
     * Notes that a task which was cancelled, or run by its waiter, may have left a dead entry in a queue. Workers skip those, but if all are blocked the
     * entries pile up, so they are swept as often as the cancels have paid for.
     */
    void noteDeadEntry() {
        if (cancelsUntilSweep.decrementAndGet() == 0) {
            try {
                sweep();
            } finally {
                cancelsUntilSweep.set(Math.max(chunkSize, slotsHeld() / SLOTS_PER_TASK));
            }
        }
    }

    void sweep() {
        removeQueued(Task::isDone, entry -> {});
    }

    private void removeQueued(Predicate<Task> matches, Consumer<Runnable> removed) {
        Predicate<Runnable> isMatch = entry -> entry instanceof Task task && matches.test(task);
        for (Lane lane : lanes) {
            lane.removeIf(isMatch, removed);
        }
        ready.removeIf(isMatch, removed);
    }

    private long slotsHeld() {
        long slots = ready.slotsHeld();
        for (Lane lane : lanes) {
            slots += lane.slotsHeld();
        }
        return slots;
    }

    /** Returns what counts against the limit: the unfinished tasks, or their queues' size if cancels left them sparse. */
    long load() {
        // In this order a thread that is held up in between counts too few, and refuses nobody by mistake.
        long unfinished = accepted();
        for (Outcome outcome : Outcome.values()) {
            unfinished -= ended(outcome);
        }
        return Math.max(unfinished, slotsHeld() / SLOTS_PER_TASK);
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

    /** Returns how many tasks are waiting for their time to come. */
    public long scheduled() {
        return timers.size();
    }
}
