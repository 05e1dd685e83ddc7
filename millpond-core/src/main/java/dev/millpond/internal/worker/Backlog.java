package dev.millpond.internal.worker;

import dev.millpond.internal.queue.Lane;
import dev.millpond.internal.queue.Ranking;
import dev.millpond.internal.task.Task;
import dev.millpond.internal.timer.TimerNode;
import dev.millpond.internal.timer.Timers;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Every task that a pool has accepted and not yet started. Each is in a lane, a wheel or the ready queue, where any
 * worker can reach it, or in a group, which places {@link Turns} for it. Once the wheels are closed, the only move is from a wheel to the ready queue, so whatever must
 * see every task looks at the wheels first.
 */
public final class Backlog {
    /** This many empty slots take about as much memory as a small task, and as much time to sweep as a cancel. */
    private static final int SLOTS_PER_TASK = 8;

    /** Submissions. Each thread keeps to one lane, which keeps its tasks in order. */
    final Lane[] lanes;

    /** Timers that have come due. It is never closed or full, and it does not wait behind the lanes. */
    final Lane ready;

    public final Timers timers;
    public final WallClock wallClock;
    final Turns turns;
    public final Intake intake;

    /** Changes when a worker should look up from its lane: timers have come due, an urgent turn waits, or too many workers are awake. */
    public final AtomicInteger news = new AtomicInteger();

    /** About when the oldest timer in {@link #ready} was put there. */
    volatile long readySince;

    /** In a one-thread pool, the latest deadline that has been put in {@link #ready}. Written under the stripe's lock. */
    private volatile long latestReady;

    /** Whether the pool has never been allowed more than one thread. Cleared under the stripe's lock. */
    private volatile boolean ordered;

    /** Set when the pool gains a rule, under the stripes' locks. */
    private volatile @Nullable Diversion diversion;

    public final Accounts accounts;

    private final int chunkSize;

    @SuppressWarnings("UnnecessaryLambda") // Made beforehand, since timers must fire on a full heap.
    private final Consumer<TimerNode> makeReady = timer -> Owner.of(timer).takeDue(timer);

    private final AtomicLong cancelsUntilSweep;

    Backlog(Settings settings, Totals totals) {
        Tuning tuning = settings.tuning();
        this.accounts = new Accounts(this, totals);
        PendingLimit limit = new PendingLimit(tuning.pendingLimit(), accounts::load);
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
        this.turns = new Turns(chunkSize);
        this.intake = new Intake(limit, width, chunkSize);
        this.wallClock = new WallClock(tuning.clock());
        this.timers = new Timers(width, chunkSize, limit::reserve, wallClock);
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

    /** Queues one of the engine's own timers. The caller holds its stripe's lock. */
    void takeDue(TimerNode timer) {
        Diversion rules = diversion;
        if (rules != null) {
            rules.takeDue(timer);
            return;
        }
        if (lanes.length == 1) {
            latestReady = Math.max(latestReady, timer.deadline());
        }
        ready.offer(timer);
    }

    /** Queues a turn. The caller must then call a worker. */
    public void place(Turn turn, int rank) {
        turns.add(turn, rank);
        if (rank == Ranking.HIGH) {
            news.incrementAndGet();
        }
    }

    /** Sends the timers that come due from now on to the pool's outermost group, and those that are due already. */
    public void divert(Diversion rules) {
        timers.whileLocked(() -> {
            diversion = rules;
            ready.removeIf(timer -> true, timer -> rules.takeDue((TimerNode) timer));
        });
    }

    public @Nullable Diversion diversion() {
        return diversion;
    }

    /** Has the workers that are going through a lane look up, since their tasks may have turned out long. */
    void endTurnsOnLanes() {
        if (!areLanesEmpty()) {
            news.incrementAndGet();
        }
    }

    /** Returns about how many tasks and turns wait for a worker. */
    long waiting() {
        long waiting = ready.backlog();
        for (Lane lane : lanes) {
            waiting += lane.backlog();
        }
        for (int rank = 0; rank < Ranking.RANKS; rank++) {
            waiting += turns.lane(rank).backlog();
        }
        return waiting;
    }

    /** Refuses all later submissions, and removes and returns those that are pending. */
    public List<Runnable> closeAndDrainLanes() {
        closeLanes();
        List<Runnable> removed = new ArrayList<>();
        for (Lane lane : lanes) {
            removed.addAll(lane.drain());
        }
        return removed;
    }

    /** Removes and returns the tasks in the lanes and the ready queue. */
    public List<Runnable> removePending() {
        List<Runnable> removed = new ArrayList<>();
        for (Lane lane : lanes) {
            lane.removeIf(entry -> true, removed::add);
        }
        timers.whileLocked(() -> ready.removeIf(entry -> true, removed::add));
        return removed;
    }

    /** Returns a task at the head of the ready queue or of a lane. */
    public @Nullable Runnable peek(Predicate<Runnable> matches) {
        Runnable next = ready.peek(matches);
        for (int index = 0; next == null && index < lanes.length; index++) {
            next = lanes[index].peek(matches);
        }
        return next;
    }

    /** Returns whether a worker could start something of a higher priority than the given one. */
    public boolean outranks(int rank) {
        return (turns.waiting() & ((1 << rank) - 1)) != 0
                || (rank > Ranking.NORMAL && !(areLanesEmpty() && ready.isEmpty()));
    }

    /** Returns whether a worker could start something now. */
    public boolean hasWork() {
        return hasSubmissions() || !ready.isEmpty();
    }

    boolean hasSubmissions() {
        return !areLanesEmpty() || hasTurns();
    }

    boolean hasTurns() {
        return turns.waiting() != 0;
    }

    private boolean areLanesEmpty() {
        for (Lane lane : lanes) {
            if (!lane.isEmpty()) {
                return false;
            }
        }
        return true;
    }

    boolean isEmpty() {
        return timers.isEmpty() && !hasWork();
    }

    /** Refuses all later submissions and armings, and removes and returns the tasks to discard, but no group's. */
    List<Runnable> close(Stop stop) {
        closeLanes();
        List<TimerNode> disarmed = timers.close(timer -> timer.host() instanceof Engine && stop.discardsArmed(timer));
        List<Runnable> removed = new ArrayList<>();
        if (stop.discardsAll()) {
            removed.addAll(closeAndDrainLanes());
            removed.addAll(ready.drain());
        } else {
            removeQueued(Task::isPeriodic, removed::add);
        }
        disarmed.sort(TimerNode::compareDue);
        removed.addAll(disarmed);
        return removed;
    }

    private void closeLanes() {
        for (Lane lane : lanes) {
            lane.close();
        }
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

    public boolean keepsOrder() {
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
        Diversion rules = diversion;
        if (rules != null) {
            rules.noteDeadEntry();
        } else if (cancelsUntilSweep.decrementAndGet() == 0) {
            try {
                sweep();
            } finally {
                cancelsUntilSweep.set(Math.max(chunkSize, slotsAsTasks()));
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

    /** Returns how many small tasks would take the memory that the queues do. */
    long slotsAsTasks() {
        long slots = ready.slotsHeld();
        for (Lane lane : lanes) {
            slots += lane.slotsHeld();
        }
        return slots / SLOTS_PER_TASK;
    }
}
