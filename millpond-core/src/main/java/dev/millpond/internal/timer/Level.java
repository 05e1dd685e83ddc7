package dev.millpond.internal.timer;

import static dev.millpond.internal.timer.TimerNode.NEVER;
import static java.util.Objects.requireNonNull;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One ring of a {@link Wheel}: 64 slots of equal width, from the wheel's position onwards. A slot of the next level is
 * only 32 of these wide, so this ring has room for that slot's timers one whole slot before they are due.
 */
final class Level {
    static final int SLOTS = Long.SIZE;
    static final int FAN_OUT_BITS = 5;

    /** From this size a bucket takes long enough to cascade that it must be started ahead of time. */
    static final int CROWD = 128;

    private final int tier;
    private final int shift;
    private final @Nullable Bucket[] buckets = new Bucket[SLOTS];

    // One bit per slot. A long shift takes its distance modulo 64, which is also how the ring wraps.
    private long occupied;
    private long crowded;

    Level(int number, int tier) {
        this.tier = tier;
        this.shift = number * FAN_OUT_BITS;
    }

    /** Returns the number of the finest level whose ring reaches from {@code position} to a later {@code deadline}. */
    static int numberFor(long deadline, long position) {
        int number = (Long.SIZE - 2 - Long.numberOfLeadingZeros(deadline - position)) / FAN_OUT_BITS;
        int shift = number * FAN_OUT_BITS;
        return (deadline >>> shift) - (position >>> shift) < SLOTS ? number : number + 1;
    }

    /** Adds a node, and returns whether that has just made its bucket crowded. */
    boolean add(TimerNode node) {
        int slot = slotOf(node.deadline);
        Bucket bucket = buckets[slot];
        if (bucket == null) {
            bucket = new Bucket(tier);
            buckets[slot] = bucket;
        }
        bucket.append(node);
        bucket.earliest = Math.min(bucket.earliest, node.deadline);
        occupied |= 1L << slot;
        if (bucket.size() < CROWD || isCrowded(slot)) {
            return false;
        }
        crowded |= 1L << slot;
        return true;
    }

    void remove(TimerNode node) {
        int slot = slotOf(node.deadline);
        Bucket bucket = bucket(slot);
        bucket.removeAt(node.index());
        if (bucket.size() == 0) {
            // The bucket stays, since a time-out that is armed and cancelled in turn would make a new one each time.
            bucket.earliest = NEVER;
            vacate(slot);
        }
    }

    /** Lets go of a bucket that a cascade has emptied. */
    void discard(int slot) {
        buckets[slot] = null;
        vacate(slot);
    }

    Bucket bucket(int slot) {
        return requireNonNull(buckets[slot]);
    }

    boolean isCrowded(int slot) {
        return (crowded & 1L << slot) != 0;
    }

    /** Returns the occupied slot that comes first, or -1. */
    int firstOccupied(long position) {
        return first(occupied, position);
    }

    /** Returns the crowded slot that comes first, or -1. */
    int firstCrowded(long position) {
        return first(crowded, position);
    }

    /** Returns from when a timer's whole bucket fits into the finer levels: the start of the slot before its own. */
    long ripeAt(long deadline) {
        return ((deadline >>> shift) - 1) << shift;
    }

    void forEach(Consumer<TimerNode> action) {
        for (long slots = occupied; slots != 0; slots &= slots - 1) {
            bucket(Long.numberOfTrailingZeros(slots)).forEach(action);
        }
    }

    private int first(long slots, long position) {
        int start = slotOf(position);
        return slots == 0 ? -1 : (start + Long.numberOfTrailingZeros(Long.rotateRight(slots, start))) % SLOTS;
    }

    private int slotOf(long time) {
        return (int) (time >>> shift) & (SLOTS - 1);
    }

    private void vacate(int slot) {
        occupied &= ~(1L << slot);
        crowded &= ~(1L << slot);
    }
}
