package dev.millpond.internal.group;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A group's submissions, oldest first. The group's lock guards it, except that a runner may {@link #claim} the slots of the
 * first block that were filled when its turn began. So submitters and runners meet once a turn, and not once a task.
 *
 * <p><b>Invariant.</b> A filled slot is emptied by one compare-and-set: to null by whoever starts the task, or to a hole by
 * whoever removes it. Claims go in order, so the nulls come before every task, where {@link #settle} counts them.
 */
final class Line {
    /** Slots that are filled once each. */
    static final class Block {
        final @Nullable Object[] slots;

        /** Changes when the runners in this block should report back after their current task. */
        volatile int recalls;

        private @Nullable Block next;

        Block(int size) {
            this.slots = new Object[size];
        }
    }

    private static final VarHandle SLOT = MethodHandles.arrayElementVarHandle(Object[].class);
    private static final Object HOLE = new Object();
    private static final int SMALLEST_BLOCK = 12;
    private static final int LARGEST_BLOCK = 1024;
    private static final int MOST_IGNORED_HOLES = 64;

    private Block head = new Block(SMALLEST_BLOCK);
    private Block tail = head;
    private @Nullable Object[] tailSlots = head.slots;
    private int headIndex;
    private int tailIndex;

    /** Includes the claimed tasks that have not been counted yet. */
    private int size;

    private int holes;
    private int uncounted;

    /** Takes the task in a slot, or returns null if somebody else has. It needs no lock. */
    static @Nullable Runnable claim(@Nullable Object[] slots, int index) {
        Object entry = slots[index];
        return entry != null && entry != HOLE && SLOT.compareAndSet(slots, index, entry, (Object) null)
                ? (Runnable) entry
                : null;
    }

    int size() {
        return size;
    }

    Block head() {
        return head;
    }

    int headIndex() {
        return headIndex;
    }

    /** Returns the end of the filled slots in the first block. */
    int headEnd() {
        return head == tail ? tailIndex : head.slots.length;
    }

    void add(Runnable entry) {
        if (tailIndex == tailSlots.length) {
            Block block = new Block(Math.max(SMALLEST_BLOCK, Math.min(4 * tailIndex, LARGEST_BLOCK)));
            tail.next = block;
            setTail(block, 0);
        }
        put(tailSlots, tailIndex++, entry);
        size++;
    }

    /** Undoes the last {@link #add}, under the same hold of the lock. */
    void takeBack() {
        tailSlots[--tailIndex] = null;
        size--;
    }

    /** Claims the oldest task. {@link #settle} must come before, and counts it afterwards. */
    @Nullable
    Runnable claimFirst() {
        while (size > 0) {
            Runnable entry = claim(head.slots, headIndex);
            if (entry != null) {
                return entry;
            }
            uncounted = settle();
        }
        return null;
    }

    /** Moves past the emptied slots, and returns how many tasks have been claimed since the last call. */
    int settle() {
        int claimed = 0;
        while (true) {
            @Nullable Object[] slots = head.slots;
            int end = headEnd();
            int index = headIndex;
            for (; index < end; index++) {
                Object entry = SLOT.getVolatile(slots, index);
                if (entry == null) {
                    claimed++;
                } else if (entry == HOLE) {
                    holes--;
                } else {
                    break;
                }
            }
            headIndex = index;
            Block next = head.next;
            if (index < end || next == null) {
                break;
            }
            // Otherwise a spent block in the old generation would keep all its successors alive.
            head.next = null;
            head = next;
            headIndex = 0;
        }
        size -= claimed;
        claimed += uncounted;
        uncounted = 0;
        return claimed;
    }

    /** Has the runners that are claiming tasks report back. Only the first block has any left to claim. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // Writers hold the lock.
    void recall() {
        head.recalls++;
    }

    /** Removes a member, unless it is elsewhere or has been claimed. */
    boolean remove(Member member) {
        if (!(member.whereabouts instanceof Object[] slots) || !SLOT.compareAndSet(slots, member.slot, member, HOLE)) {
            return false;
        }
        member.whereabouts = null;
        size--;
        holes++;
        return true;
    }

    /** Frees the holes if they outnumber the tasks. */
    void tidy() {
        if (holes > Math.max(MOST_IGNORED_HOLES, size)) {
            repack();
        }
    }

    /** Removes and returns the tasks that match. */
    List<Runnable> removeIf(Predicate<Runnable> matches) {
        List<Runnable> removed = new ArrayList<>();
        repack();
        for (int index = headIndex; index < tailIndex; index++) {
            if (tailSlots[index] instanceof Runnable entry && matches.test(entry)) {
                removed.add(entry);
                tailSlots[index] = HOLE;
                if (entry instanceof Member member) {
                    member.whereabouts = null;
                }
                size--;
                holes++;
            }
        }
        return removed;
    }

    /** Returns the oldest task that matches. */
    @Nullable
    Runnable first(Predicate<Runnable> matches) {
        int index = headIndex;
        for (Block block = head; block != null; block = block.next, index = 0) {
            for (; index < block.slots.length; index++) {
                if (SLOT.getVolatile(block.slots, index) instanceof Runnable entry && matches.test(entry)) {
                    return entry;
                }
            }
        }
        return null;
    }

    /** Moves every task to one new block, where no runner is. The newest go first, so a runner skips none and takes a later. */
    private void repack() {
        List<Block> blocks = new ArrayList<>();
        for (Block block = head; block != null; block = block.next) {
            blocks.add(block);
        }
        Block packed = new Block(size);
        int first = size;
        for (int number = blocks.size() - 1; number >= 0; number--) {
            @Nullable Object[] slots = blocks.get(number).slots;
            for (int index = slots.length - 1; index >= 0; index--) {
                if (slots[index] instanceof Runnable entry && SLOT.compareAndSet(slots, index, entry, HOLE)) {
                    put(packed.slots, --first, entry);
                }
            }
        }
        head = packed;
        headIndex = first;
        setTail(packed, size);
        uncounted += first;
        size -= first;
        holes = 0;
    }

    private void setTail(Block block, int index) {
        tail = block;
        tailSlots = block.slots;
        tailIndex = index;
    }

    private static void put(@Nullable Object[] slots, int index, Runnable entry) {
        slots[index] = entry;
        if (entry instanceof Member member) {
            member.whereabouts = slots;
            member.slot = index;
        }
    }
}
