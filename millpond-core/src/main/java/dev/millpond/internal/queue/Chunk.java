package dev.millpond.internal.queue;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/** A run of a {@link Lane}'s slots. Each slot is used once, so a compare-and-set on it cannot be fooled by reuse. */
final class Chunk extends ChunkLayout.Hints {
    private static final VarHandle SLOT = MethodHandles.arrayElementVarHandle(Object[].class);
    private static final AtomicReferenceFieldUpdater<ChunkLayout.Shared, Chunk> NEXT =
            AtomicReferenceFieldUpdater.newUpdater(ChunkLayout.Shared.class, Chunk.class, "next");

    Chunk(long base, int length) {
        super(base, length);
    }

    static @Nullable Object get(Object[] slots, int index) {
        return SLOT.getVolatile(slots, index);
    }

    static boolean replace(Object[] slots, int index, @Nullable Object expected, Object value) {
        return SLOT.compareAndSet(slots, index, expected, value);
    }

    boolean relink(@Nullable Chunk expected, Chunk value) {
        return NEXT.compareAndSet(this, expected, value);
    }
}
