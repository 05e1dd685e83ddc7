package dev.millpond.internal.queue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A lock-free FIFO queue of tasks for many producers and consumers, which can be closed.
 *
 * <p><b>Invariant.</b> A slot goes from empty to a task to <i>taken</i>, or from empty to {@code CLOSED}, each by one
 * compare-and-set. Only the first empty slot is ever filled, and nothing is put after {@code CLOSED}. So a task has
 * exactly one taker, and an offer that races with {@link #close} is either in the queue or refused.
 *
 * <p>A taken slot refers to its own array, the one reference that the collector's write barrier need not look into. A
 * chunk's hints may lag or step back, which costs only a longer scan.
 *
 * <p>Every slot access is volatile: a thread that offers and then reads a flag cannot miss one that sets the flag and
 * then calls {@link #isEmpty}.
 */
public final class Lane {
    /** Tells one consumer how often another took the task that it was reaching for. */
    public static class Taker {
        protected int lostRaces;

        public Taker() {}
    }

    private static final Object CLOSED = new Object();
    private static final AtomicReferenceFieldUpdater<Lane, Chunk> HEAD =
            AtomicReferenceFieldUpdater.newUpdater(Lane.class, Chunk.class, "head");
    private static final AtomicReferenceFieldUpdater<Lane, Chunk> TAIL =
            AtomicReferenceFieldUpdater.newUpdater(Lane.class, Chunk.class, "tail");

    private final int chunkSize;
    private final IntPredicate reserve;
    private final AtomicLong slotsGone = new AtomicLong();
    /** Set before the first task is linked. Many lanes are never used, and this spares a look at their chunks. */
    private volatile boolean used;

    private volatile Chunk head = new Chunk(0, 0);
    private volatile Chunk tail = head;

    /** Makes a lane that asks {@code reserve} for room once per chunk, with the number of slots that it wants. */
    public Lane(int chunkSize, IntPredicate reserve) {
        this.chunkSize = chunkSize;
        this.reserve = reserve;
    }

    /** Appends a task. Returns false if the lane is closed or there is no room. */
    public boolean offer(Runnable task) {
        Chunk chunk = tail;
        Object[] slots = chunk.slots;
        int index = chunk.putHint;
        if (index < slots.length && Chunk.replace(slots, index, null, task)) {
            chunk.putHint = index + 1;
            return true;
        }
        return append(task);
    }

    /** Refuses every later offer. Tasks already accepted stay to be taken. */
    public void close() {
        append(CLOSED);
    }

    private boolean append(Object value) {
        boolean closing = value == CLOSED;
        while (true) {
            Chunk chunk = tail;
            Object[] slots = chunk.slots;
            for (int index = chunk.putHint; index < slots.length; index++) {
                if (Chunk.get(slots, index) == null && Chunk.replace(slots, index, null, value)) {
                    chunk.putHint = closing ? index : index + 1;
                    return true;
                }
                if (Chunk.get(slots, index) == CLOSED) {
                    return false;
                }
            }
            Chunk next = chunk.next;
            if (next != null) {
                TAIL.compareAndSet(this, chunk, next);
            } else if (closing || reserve.test(chunkSize)) {
                if (!used) {
                    used = true;
                }
                chunk.relink(null, new Chunk(chunk.base + slots.length, closing ? 1 : chunkSize));
            } else {
                return false;
            }
        }
    }

    /** Takes the oldest task, or returns null if there is none. */
    public @Nullable Runnable poll(Taker taker) {
        Chunk chunk = head;
        int index = chunk.takeHint;
        while (true) {
            Object[] slots = chunk.slots;
            if (index >= slots.length) {
                chunk = leave(chunk);
                if (chunk == null) {
                    return null;
                }
                index = chunk.takeHint;
                continue;
            }
            Object value = Chunk.get(slots, index);
            if (value == null || value == CLOSED) {
                return null;
            }
            if (value != slots) {
                if (Chunk.replace(slots, index, value, slots)) {
                    chunk.takeHint = index + 1;
                    return (Runnable) value;
                }
                taker.lostRaces++;
            }
            index++;
        }
    }

    /** Returns whether there was nothing to take at some moment during the call. */
    public boolean isEmpty() {
        if (!used) {
            return true;
        }
        Chunk chunk = head;
        int index = chunk.takeHint;
        while (true) {
            Object[] slots = chunk.slots;
            if (index < slots.length) {
                Object value = Chunk.get(slots, index++);
                if (value != slots) {
                    return value == null || value == CLOSED;
                }
            } else {
                Chunk next = chunk.next;
                if (next == null) {
                    return true;
                }
                chunk = next == chunk ? head : next;
                index = chunk.takeHint;
            }
        }
    }

    /** Returns the oldest task that matches, without taking it. */
    public @Nullable Runnable peek(Predicate<Runnable> matches) {
        for (Chunk chunk = head; chunk != null; ) {
            for (int index = chunk.takeHint; index < chunk.slots.length; index++) {
                if (Chunk.get(chunk.slots, index) instanceof Runnable task && matches.test(task)) {
                    return task;
                }
            }
            Chunk next = chunk.next;
            chunk = next == chunk ? head : next;
        }
        return null;
    }

    /** Moves the head past a chunk whose slots are all taken, and returns the new head, or null at the end. */
    private @Nullable Chunk leave(Chunk spent) {
        Chunk next = spent.next;
        if (next == null) {
            return null;
        }
        // The tail moves first, so that it never rests on a chunk that has been cut off.
        TAIL.compareAndSet(this, spent, next);
        if (HEAD.compareAndSet(this, spent, next)) {
            // Otherwise a spent chunk in the old generation would keep all its successors alive.
            spent.next = spent;
            countGone(spent);
        }
        return head;
    }

    private void countGone(Chunk chunk) {
        if (chunk.markGone()) {
            slotsGone.addAndGet(chunk.slots.length);
        }
    }

    /**
     * Takes every task and returns them, oldest first. It takes the newest first, so consumers that poll meanwhile get
     * the oldest with none left out. Nobody may offer during the call.
     */
    public List<Runnable> drain() {
        List<Chunk> chunks = new ArrayList<>();
        for (Chunk chunk = head; chunk != null; ) {
            chunks.add(chunk);
            Chunk next = chunk.next;
            chunk = next == chunk ? head : next;
        }
        Collections.reverse(chunks);
        List<Runnable> tasks = new ArrayList<>();
        for (Chunk chunk : chunks) {
            Object[] slots = chunk.slots;
            for (int index = slots.length - 1; index >= chunk.takeHint; index--) {
                if (Chunk.get(slots, index) instanceof Runnable task && Chunk.replace(slots, index, task, slots)) {
                    tasks.add(task);
                }
            }
        }
        Collections.reverse(tasks);
        return tasks;
    }

    /** Takes each task that matches, oldest first, and unlinks the chunks that this leaves spent. */
    public void removeIf(Predicate<? super Runnable> matches, Consumer<Runnable> removed) {
        long end = accepted();

        Chunk kept = null;
        Chunk chunk = head;
        while (chunk != null && chunk.base < end) {
            boolean spent = removeFrom(chunk, matches, removed);
            Chunk next = chunk.next;
            if (next == chunk) {
                kept = null;
                next = head;
            } else if (spent && next != null && kept != null) {
                TAIL.compareAndSet(this, chunk, next);
                if (kept.relink(chunk, next)) {
                    countGone(chunk);
                }
            } else {
                kept = chunk;
            }
            chunk = next;
        }
    }

    private static boolean removeFrom(Chunk chunk, Predicate<? super Runnable> matches, Consumer<Runnable> removed) {
        Object[] slots = chunk.slots;
        boolean spent = true;
        for (int index = chunk.takeHint; index < slots.length; index++) {
            Object value = Chunk.get(slots, index);
            if (value == null || value == CLOSED) {
                return false;
            }
            if (value instanceof Runnable task) {
                if (!matches.test(task)) {
                    spent = false;
                } else if (Chunk.replace(slots, index, task, slots)) {
                    removed.accept(task);
                }
            }
            if (spent) {
                chunk.takeHint = index + 1;
            }
        }
        return spent;
    }

    /** Returns how many tasks have ever been accepted. */
    public long accepted() {
        Chunk chunk = tail;
        int index = chunk.putHint;
        while (index < chunk.slots.length) {
            Object value = Chunk.get(chunk.slots, index);
            if (value == null || value == CLOSED) {
                break;
            }
            index++;
        }
        return chunk.base + index;
    }

    /** Returns about how many slots the lane holds in memory. One task keeps its whole chunk. */
    public long slotsHeld() {
        long gone = slotsGone.get();
        Chunk last = tail;
        return last.base + last.slots.length - gone;
    }

    /** Returns about how many tasks wait. */
    public long backlog() {
        return isEmpty() ? 0 : Math.max(0, accepted() - progress());
    }

    /** Returns about how far the consumers have come, on the scale of {@link #accepted}. */
    public long progress() {
        Chunk chunk = head;
        return chunk.base + chunk.takeHint;
    }
}
