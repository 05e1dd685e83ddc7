package dev.millpond.internal.timer;

import static dev.millpond.internal.timer.TimerNode.NEVER;
import static java.util.Objects.requireNonNull;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A hierarchical timer wheel with exact deadlines. Not thread-safe.
 *
 * <p>After a stay in the {@link Nursery}, a timer waits in a bucket whose width grows with its distance. A small bucket is left alone until its first timer
 * is due, and then goes into a heap that gives the exact order. A crowded one is cascaded into finer buckets ahead of
 * time and a little per call, so that it holds up neither its own timers nor nearer ones.
 *
 * <p><b>Invariant.</b> {@code position} is at most the time, and at most the {@code earliest} of every bucket, and each
 * bucket is within one turn of its ring from there. A timer leaves the heap only when it is due, and the {@code earliest}
 * of every bucket and of the nursery is later. So timers come out in due order and never early.
 */
public final class Wheel {
    private static final int HEAP_TIER = 1;
    private static final int NURSERY_TIER = 2;
    private static final int FIRST_LEVEL_TIER = 3;

    /** Enough for the largest deadline, with slots of one nanosecond on the finest level. */
    private static final int LEVELS = 13;

    private final NodeHeap heap = new NodeHeap(HEAP_TIER);
    private final @Nullable Level[] levels = new Level[LEVELS];
    private final int sizeForNursery;
    private @Nullable Nursery nursery;
    private long position;
    private int size;
    private int armings;

    /** Never read: storing it stops the JIT from dropping the loads. */
    @SuppressWarnings("UnusedVariable")
    private long prefetched;

    // Lower bounds: a removal leaves them too early, which costs one idle call of expire.
    private long firstInBuckets = NEVER;
    private long firstRipe = NEVER;
    private long attention = NEVER;

    public Wheel() {
        this(0);
    }

    /** Makes a wheel that saves the memory of a nursery until it holds the given number of timers. */
    public Wheel(int sizeForNursery) {
        this.sizeForNursery = sizeForNursery;
    }

    /** Returns how many timers are armed. */
    public int size() {
        return size;
    }

    /** Returns when {@link #expire} must next be called. That is never later than the first deadline. */
    public long attention() {
        return attention;
    }

    /** Arms a node. {@code now} may be stale, but not in the future. */
    public void add(TimerNode node, long now) {
        advance(now);
        node.setArmingOrder(nextArming());
        if (node.deadline - now < Nursery.SHORTEST_DELAY_NANOS || (nursery == null && size < sizeForNursery)) {
            place(node);
        } else {
            if (nursery == null) {
                nursery = new Nursery(NURSERY_TIER, this::place);
            }
            if (nursery.add(node)) {
                attention = Math.min(attention, nursery.attention());
            }
        }
        size++;
    }

    /** Gives a node that waits elsewhere its place among equal deadlines. */
    public void number(TimerNode node) {
        node.setArmingOrder(nextArming());
    }

    /** Numbers an arming, for the order among equal deadlines. */
    int nextArming() {
        return armings++;
    }

    /** Arms a node that {@link #expire} passed on, keeping its place among equal deadlines. */
    public void restore(TimerNode node) {
        place(node);
        size++;
    }

    /** Disarms a node, and returns whether it was armed. */
    public boolean remove(TimerNode node) {
        int tier = node.tier();
        if (tier == TimerNode.UNARMED) {
            return false;
        }
        if (tier == NURSERY_TIER) {
            requireNonNull(nursery).remove(node);
        } else if (tier == HEAP_TIER) {
            heap.remove(node.index());
        } else {
            requireNonNull(levels[tier - FIRST_LEVEL_TIER]).remove(node);
        }
        forget(node);
        return true;
    }

    /**
     * Passes on the timers that are due, in order, and does any cascading whose time has come. Beyond emptying the nursery, it
     * stops after moving about {@code budget} timers; {@link #attention} then shows that more is to do. A {@link Trigger} is not passed on: it removes itself, and may add itself again.
     *
     * @return how many timers were passed on
     */
    public int expire(long now, int budget, Consumer<TimerNode> due) {
        if (nursery != null && nursery.attention() <= now) {
            advance(now);
            nursery.empty();
        }
        int expired = 0;
        while (budget > 0) {
            long first = heap.earliest();
            if (first <= now && first < firstInBuckets) {
                TimerNode node = heap.get(0);
                if (node instanceof Trigger trigger) {
                    trigger.fire(now);
                } else {
                    // Passed on before it is removed, so that running out of memory cannot lose it.
                    due.accept(node);
                    heap.remove(0);
                    forget(node);
                }
                expired++;
                budget--;
            } else if (Math.min(firstInBuckets, firstRipe) <= now) {
                budget -= cascade(now, budget);
            } else {
                break;
            }
        }
        // A cascade that is under way is not overdue, however long ago it could have begun.
        long cascadeAt = Math.max(firstRipe, now);
        long young = nursery == null ? NEVER : nursery.attention();
        attention = Math.min(Math.min(heap.earliest(), young), Math.min(firstInBuckets, cascadeAt));
        return expired;
    }

    /** Visits every armed timer, in no particular order. The action must not change the wheel. */
    public void forEach(Consumer<TimerNode> action) {
        heap.forEach(action);
        if (nursery != null) {
            nursery.forEach(action);
        }
        for (Level level : levels) {
            if (level != null) {
                level.forEach(action);
            }
        }
    }

    private void forget(TimerNode node) {
        node.setPlace(TimerNode.UNARMED, 0);
        size--;
    }

    private void advance(long now) {
        position = Math.max(position, Math.min(now, firstInBuckets));
    }

    private void place(TimerNode node) {
        long deadline = node.deadline;
        if (deadline <= position) {
            heap.add(node);
            attention = Math.min(attention, deadline);
            return;
        }
        Level level = level(Level.numberFor(deadline, position));
        if (level.add(node)) {
            firstRipe = Math.min(firstRipe, level.ripeAt(deadline));
            attention = Math.min(attention, firstRipe);
        }
        if (deadline < firstInBuckets) {
            firstInBuckets = deadline;
            attention = Math.min(attention, deadline);
        }
    }

    /** Moves timers out of the bucket that needs it most, if any does, and returns the effort spent. */
    private int cascade(long now, int budget) {
        Level source = null;
        int sourceSlot = 0;
        long soonest = NEVER;
        // An overdue bucket comes first. Among ripe ones, the finest level holds the nearest timers.
        boolean overdue = firstInBuckets <= now;
        for (Level level : levels) {
            int slot = level == null ? -1 : overdue ? level.firstOccupied(position) : level.firstCrowded(position);
            if (level != null && slot >= 0) {
                long earliest = level.bucket(slot).earliest;
                if ((source == null || earliest < soonest) && (overdue ? earliest : level.ripeAt(earliest)) <= now) {
                    source = level;
                    sourceSlot = slot;
                    soonest = earliest;
                }
            }
        }
        int moved = 0;
        if (source != null) {
            firstInBuckets = overdue ? soonest : firstInBuckets;
            advance(now);
            moved = drain(source, sourceSlot, budget);
        }
        refreshBounds();
        return moved + 1;
    }

    private int drain(Level level, int slot, int budget) {
        Bucket bucket = level.bucket(slot);
        // The finest level has nowhere finer to go.
        boolean toHeap = !level.isCrowded(slot) || level == levels[0];
        int count = Math.min(bucket.size(), budget);
        prefetched = bucket.prefetchLast(count, toHeap);
        for (int moved = 0; moved < count; moved++) {
            TimerNode node = bucket.get(bucket.size() - 1);
            if (toHeap) {
                heap.add(node);
            } else {
                place(node);
            }
            bucket.dropLast();
        }
        if (bucket.size() == 0) {
            level.discard(slot);
        }
        return count;
    }

    private void refreshBounds() {
        firstInBuckets = NEVER;
        firstRipe = NEVER;
        for (Level level : levels) {
            int slot = level == null ? -1 : level.firstOccupied(position);
            if (level != null && slot >= 0) {
                firstInBuckets = Math.min(firstInBuckets, level.bucket(slot).earliest);
                int crowded = level.firstCrowded(position);
                if (crowded >= 0) {
                    firstRipe = Math.min(firstRipe, level.ripeAt(level.bucket(crowded).earliest));
                }
            }
        }
    }

    private Level level(int number) {
        Level level = levels[number];
        if (level == null) {
            level = new Level(number, FIRST_LEVEL_TIER + number);
            levels[number] = level;
        }
        return level;
    }
}
