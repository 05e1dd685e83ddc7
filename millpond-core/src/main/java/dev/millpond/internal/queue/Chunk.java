package dev.millpond.internal.queue;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/** A run of a {@link Lane}'s slots. Each slot is used once, so a compare-and-set on it cannot be fooled by reuse. */
final class Chunk extends ChunkLayout.Hints {
    private static final VarHandle SLOT = MethodHandles.arrayElementVarHandle(Object[].class);
    private static final AtomicReferenceFieldUpdater<ChunkLayout.Shared, Chunk> NEXT =
            AtomicReferenceFieldUpdater.newUpdater(ChunkLayout.Shared.class, Chunk.class, "next");

    private static final AtomicIntegerFieldUpdater<ChunkLayout.Shared> GONE =
            AtomicIntegerFieldUpdater.newUpdater(ChunkLayout.Shared.class, "gone");

    Chunk(long base, int length) {
        super(base, length);
    }

    static @Nullable Object get(Object[] slots, int index) {
        return SLOT.getVolatile(slots, index);
    }

    static boolean replace(Object[] slots, int index, @Nullable Object expected, Object value) {
        return SLOT.compareAndSet(slots, index, expected, value);
    }

    /** Returns true once, though both a consumer and a sweep may take the chunk out of its lane. */
    boolean markGone() {
        return GONE.compareAndSet(this, 0, 1);
    }

    boolean relink(@Nullable Chunk expected, Chunk value) {
        return NEXT.compareAndSet(this, expected, value);
    }
}
