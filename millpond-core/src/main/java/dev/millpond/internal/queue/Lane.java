package dev.millpond.internal.queue;

import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A lock-free FIFO queue for many producers and consumers, which can be closed.
 *
 * <p><b>Invariant.</b> A slot goes from empty to an entry to {@code TAKEN}, or from empty to {@code CLOSED}, each by one
 * compare-and-set. Only the first empty slot is ever filled, and nothing is put after {@code CLOSED}. So an entry has
 * exactly one taker, and an offer that races with {@link #close} is either in the queue or refused.
 *
 * <p>Every slot access is volatile: a thread that offers and then reads a flag cannot miss one that sets the flag and
 * then calls {@link #isEmpty}.
 */
public final class Lane<E> {
    /** How an offer ended. */
    public enum Offer {
        ACCEPTED,
        CLOSED,
        FULL
    }

    /** Tells one consumer how often another took the entry that it was reaching for. */
    public static class Taker {
        protected int lostRaces;

        public Taker() {}
    }

    private static final Object TAKEN = new Object();
    private static final Object CLOSED = new Object();

    private final int chunkSize;
    private final IntPredicate reserve;
    private final AtomicReference<Chunk> head;
    private final AtomicReference<Chunk> tail;

    /** Makes a lane that asks {@code reserve} for room once per chunk, with the number of slots that it wants. */
    public Lane(int chunkSize, IntPredicate reserve) {
        this.chunkSize = chunkSize;
        this.reserve = reserve;
        Chunk none = new Chunk(0, 0);
        this.head = new AtomicReference<>(none);
        this.tail = new AtomicReference<>(none);
    }

    /** Appends an entry. */
    public Offer offer(E entry) {
        Chunk chunk = tail.get();
        int index = chunk.putHint();
        if (index < chunk.length() && chunk.replace(index, null, entry)) {
            chunk.setPutHint(index + 1);
            return Offer.ACCEPTED;
        }
        return append(entry);
    }

    /** Refuses every later offer. Entries already accepted stay to be taken. */
    public void close() {
        append(CLOSED);
    }

    private Offer append(Object value) {
        boolean closing = value == CLOSED;
        while (true) {
            Chunk chunk = tail.get();
            for (int index = chunk.putHint(); index < chunk.length(); index++) {
                if (chunk.get(index) == null && chunk.replace(index, null, value)) {
                    chunk.setPutHint(closing ? index : index + 1);
                    return Offer.ACCEPTED;
                }
                if (chunk.get(index) == CLOSED) {
                    return Offer.CLOSED;
                }
            }
            Chunk next = chunk.next();
            if (next != null) {
                tail.compareAndSet(chunk, next);
            } else if (closing || reserve.test(chunkSize)) {
                chunk.relink(null, new Chunk(chunk.base + chunk.length(), closing ? 1 : chunkSize));
            } else {
                return Offer.FULL;
            }
        }
    }

    /** Takes the oldest entry, or returns null if there is none. */
    public @Nullable E poll(Taker taker) {
        for (Chunk chunk = head.get(); chunk != null; chunk = leave(chunk)) {
            for (int index = chunk.takeHint(); index < chunk.length(); index++) {
                Object value = chunk.get(index);
                if (value == null || value == CLOSED) {
                    return null;
                }
                if (value != TAKEN) {
                    if (chunk.replace(index, value, TAKEN)) {
                        chunk.setTakeHint(index + 1);
                        return cast(value);
                    }
                    taker.lostRaces++;
                }
            }
        }
        return null;
    }

    /** Returns whether there was nothing to take at some moment during the call. */
    public boolean isEmpty() {
        for (Chunk chunk = head.get(); chunk != null; chunk = leave(chunk)) {
            for (int index = chunk.takeHint(); index < chunk.length(); index++) {
                Object value = chunk.get(index);
                if (value != TAKEN) {
                    return value == null || value == CLOSED;
                }
            }
        }
        return true;
    }

    /** Moves the head past a chunk whose slots are all taken, and returns the new head, or null at the end. */
    private @Nullable Chunk leave(Chunk spent) {
        Chunk next = spent.next();
        if (next == null) {
            return null;
        }
        // The tail moves first, so that it never rests on a detached chunk.
        tail.compareAndSet(spent, next);
        if (head.compareAndSet(spent, next)) {
            spent.detach();
        }
        return head.get();
    }

    /**
     * Takes each entry that matches, oldest first, and unlinks the chunks that this leaves spent.
     *
     * @return about how many slots the next such sweep will have to pass again
     */
    public long removeIf(Predicate<? super E> matches, Consumer<? super E> removed) {
        long end = accepted();
        long slotsKept = 0;
        Chunk kept = null;
        Chunk chunk = head.get();
        while (chunk != null && chunk.base < end) {
            boolean spent = removeFrom(chunk, matches, removed);
            Chunk next = chunk.next();
            if (next == chunk) {
                kept = null;
                next = head.get();
            } else if (spent && next != null && kept != null) {
                tail.compareAndSet(chunk, next);
                kept.relink(chunk, next);
            } else {
                kept = chunk;
                slotsKept += chunk.length();
            }
            chunk = next;
        }
        return slotsKept;
    }

    private boolean removeFrom(Chunk chunk, Predicate<? super E> matches, Consumer<? super E> removed) {
        boolean spent = true;
        for (int index = chunk.takeHint(); index < chunk.length(); index++) {
            Object value = chunk.get(index);
            if (value == null || value == CLOSED) {
                return false;
            }
            if (value == TAKEN) {
                continue;
            }
            if (!matches.test(cast(value))) {
                spent = false;
            } else if (chunk.replace(index, value, TAKEN)) {
                removed.accept(cast(value));
            }
        }
        return spent;
    }

    /** Returns how many entries have ever been accepted. */
    public long accepted() {
        Chunk chunk = tail.get();
        int index = chunk.putHint();
        while (index < chunk.length()) {
            Object value = chunk.get(index);
            if (value == null || value == CLOSED) {
                break;
            }
            index++;
        }
        return chunk.base + index;
    }

    @SuppressWarnings("unchecked") // Apart from the two markers, a slot holds only what was offered.
    private E cast(Object value) {
        return (E) value;
    }
}
