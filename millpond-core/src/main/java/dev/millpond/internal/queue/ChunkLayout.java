package dev.millpond.internal.queue;

import org.jspecify.annotations.Nullable;

/**
 * A {@link Chunk}'s fields. Producers write one hint and consumers the other, so padding keeps each on a cache line of
 * its own. The JVM reorders the fields of one class by type and fills gaps, so hints and padding are all ints, in a
 * class apart from the rest.
 */
@SuppressWarnings("unused")
final class ChunkLayout {
    private ChunkLayout() {}

    abstract static class Shared {
        /** How many slots the lane had before this chunk. */
        final long base;

        final Object[] slots;

        /** The following chunk, null if there is none yet, or this chunk once the lane's head has passed it. */
        volatile @Nullable Chunk next;

        /** Set to 1 by whoever first takes this chunk out of its lane. */
        volatile int gone;

        Shared(long base, int length) {
            this.base = base;
            this.slots = new Object[length];
        }
    }

    abstract static class Hints extends Shared {
        private int a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, a16;

        /** Every slot before this one has been filled. */
        int putHint;

        private int b0, b1, b2, b3, b4, b5, b6, b7, b8, b9, b10, b11, b12, b13, b14, b15;
        private int c0, c1, c2, c3, c4, c5, c6, c7, c8, c9, c10, c11, c12, c13, c14, c15;

        /** Every slot before this one has been taken. */
        int takeHint;

        private int d0, d1, d2, d3, d4, d5, d6, d7, d8, d9, d10, d11, d12, d13, d14, d15;

        Hints(long base, int length) {
            super(base, length);
        }
    }
}
