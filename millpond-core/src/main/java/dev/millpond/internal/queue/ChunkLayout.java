package dev.millpond.internal.queue;

import org.jspecify.annotations.Nullable;

/**
 * A {@link Chunk}'s fields. Producers write one hint and consumers the other, so each has a cache line to itself. The JVM
 * may reorder the fields of a class, but puts a subclass's after its parent's or in the gaps, so there are no gaps.
 */
@SuppressWarnings({"unused", "MultiVariableDeclaration"})
final class ChunkLayout {
    private ChunkLayout() {}

    abstract static class Shared {
        /** How many slots the lane had before this chunk. */
        final long base;

        final Object[] slots;

        /** The following chunk, null if there is none yet, or this chunk once the lane's head has passed it. */
        volatile @Nullable Chunk next;

        private int a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15;

        Shared(long base, int length) {
            this.base = base;
            this.slots = new Object[length];
        }
    }

    abstract static class Producers extends Shared {
        /** Every slot before this one has been filled. */
        int putHint;

        private int b0, b1, b2, b3, b4, b5, b6, b7, b8, b9, b10, b11, b12, b13, b14, b15;

        Producers(long base, int length) {
            super(base, length);
        }
    }

    abstract static class End extends Producers {
        /** Every slot before this one has been taken. */
        int takeHint;

        private int c0, c1, c2, c3, c4, c5, c6, c7, c8, c9, c10, c11, c12, c13, c14, c15;

        End(long base, int length) {
            super(base, length);
        }
    }
}
