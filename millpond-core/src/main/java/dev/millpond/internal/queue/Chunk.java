package dev.millpond.internal.queue;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/** A run of a {@link Lane}'s slots. Each slot is used once, so a compare-and-set on it cannot be fooled by reuse. */
final class Chunk {
    private static final VarHandle SLOT = MethodHandles.arrayElementVarHandle(Object[].class);
    private static final VarHandle HINT = MethodHandles.arrayElementVarHandle(int[].class);
    private static final AtomicReferenceFieldUpdater<Chunk, Chunk> NEXT =
            AtomicReferenceFieldUpdater.newUpdater(Chunk.class, Chunk.class, "next");

    // Producers write one hint and consumers the other, so each has cache lines to itself.
    private static final int PUT_HINT = 16;
    private static final int TAKE_HINT = 48;
    private static final int HINTS_LENGTH = 64;

    /** How many slots the lane had before this chunk. */
    final long base;

    private final @Nullable Object[] slots;
    private final int[] hints = new int[HINTS_LENGTH];
    private volatile @Nullable Chunk next;

    Chunk(long base, int length) {
        this.base = base;
        this.slots = new Object[length];
    }

    int length() {
        return slots.length;
    }

    @Nullable
    Object get(int index) {
        return SLOT.getVolatile(slots, index);
    }

    boolean replace(int index, @Nullable Object expected, Object value) {
        return SLOT.compareAndSet(slots, index, expected, value);
    }

    /** Every slot before this one has been filled. A hint may lag or step back, which costs only a longer scan. */
    int putHint() {
        return (int) HINT.getAcquire(hints, PUT_HINT);
    }

    void setPutHint(int index) {
        HINT.setRelease(hints, PUT_HINT, index);
    }

    /** Every slot before this one has been taken. */
    int takeHint() {
        return (int) HINT.getAcquire(hints, TAKE_HINT);
    }

    void setTakeHint(int index) {
        HINT.setRelease(hints, TAKE_HINT, index);
    }

    /** The following chunk, null if there is none yet, or this chunk once the lane's head has passed it. */
    @Nullable
    Chunk next() {
        return next;
    }

    boolean relink(@Nullable Chunk expected, Chunk value) {
        return NEXT.compareAndSet(this, expected, value);
    }

    /** Cuts the link, so that a spent chunk in the old generation does not keep its successors alive. */
    void detach() {
        next = this;
    }
}
