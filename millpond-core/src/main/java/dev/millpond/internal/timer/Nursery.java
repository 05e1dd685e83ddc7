package dev.millpond.internal.timer;

import static dev.millpond.internal.timer.TimerNode.NEVER;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The timers that were armed last, in a ring. Most time-outs are cancelled young, and one that is cancelled here has cost
 * two stores and never met the wheel. The rest are passed on when the ring comes round, or before the first is due.
 */
final class Nursery {
    static final int CAPACITY = 4096;

    /** Passing on a full ring takes well under this long. */
    private static final long LEAD_NANOS = 1_000_000;

    /** A timer that is due sooner than this would only have the ring emptied more often. */
    static final long SHORTEST_DELAY_NANOS = 8 * LEAD_NANOS;

    private final int tier;
    private final Consumer<TimerNode> survivors;
    private final @Nullable TimerNode[] ring = new TimerNode[CAPACITY];

    /** How many nodes have been added since the ring was last emptied. */
    private long added;

    private long earliest = NEVER;

    Nursery(int tier, Consumer<TimerNode> survivors) {
        this.tier = tier;
        this.survivors = survivors;
    }

    /** Adds a node, and returns whether {@link #attention} may have moved. */
    boolean add(TimerNode node) {
        int index = (int) added & (CAPACITY - 1);
        TimerNode oldest = ring[index];
        if (oldest != null) {
            survivors.accept(oldest);
        }
        ring[index] = node;
        node.setPlace(tier, index);
        added++;
        if (node.deadline < earliest) {
            earliest = node.deadline;
            return true;
        }
        return added == Level.CROWD;
    }

    void remove(TimerNode node) {
        ring[node.index()] = null;
    }

    /** Returns when {@link #empty} must be called: when the first timer is due, or earlier if there may be many. */
    long attention() {
        return added < Level.CROWD || earliest == NEVER ? earliest : earliest - LEAD_NANOS;
    }

    void empty() {
        forEach(node -> {
            int index = node.index();
            survivors.accept(node);
            ring[index] = null;
        });
        added = 0;
        earliest = NEVER;
    }

    void forEach(Consumer<TimerNode> action) {
        for (int index = 0; index < Math.min(added, CAPACITY); index++) {
            TimerNode node = ring[index];
            if (node != null) {
                action.accept(node);
            }
        }
    }
}
