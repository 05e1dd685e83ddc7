package dev.millpond.keyed;

import java.util.Comparator;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;

/** Kinds of key that all have the hash 0. */
final class KeysThatCollide {
    private KeysThatCollide() {}

    record Plain(int id) {
        @Override
        public boolean equals(Object other) {
            return other instanceof Plain plain && plain.id == id;
        }

        @Override
        public int hashCode() {
            return 0;
        }
    }

    /** It is equal to any key of its class, or of a subclass, with its id. */
    static class Ordered implements Comparable<Ordered> {
        private final Comparator<Integer> order;
        private final AtomicLong comparisons;
        int id;

        Ordered(int id, Comparator<Integer> order, AtomicLong comparisons) {
            this.id = id;
            this.order = order;
            this.comparisons = comparisons;
        }

        Ordered(int id, Comparator<Integer> order) {
            this(id, order, new AtomicLong());
        }

        Ordered(int id) {
            this(id, Integer::compare);
        }

        @Override
        public final int compareTo(Ordered other) {
            comparisons.incrementAndGet();
            return order.compare(id, other.id);
        }

        @Override
        public final boolean equals(Object other) {
            comparisons.incrementAndGet();
            return other instanceof Ordered ordered && ordered.id == id;
        }

        @Override
        public final int hashCode() {
            return 0;
        }

        @Override
        public final String toString() {
            return "Ordered " + id;
        }
    }

    /** Each call makes a new key, which is equal to the others of its kind and id. */
    enum Kind {
        COMPARABLE,
        NOT_COMPARABLE,
        /** Unequal keys compare as the same, as two of {@code BigDecimal} can. */
        COARSELY_ORDERED,
        SOMETIMES_THROWING,
        EQUAL_ACROSS_CLASSES,
        MIXED_CLASSES;

        Object key(int id, Random random) {
            return switch (this) {
                case COMPARABLE -> new Ordered(id);
                case NOT_COMPARABLE -> new Plain(id);
                case COARSELY_ORDERED -> new Ordered(id, Comparator.comparing(any -> any / 4));
                case SOMETIMES_THROWING ->
                    new Ordered(id, (one, other) -> {
                        if (random.nextInt(10) == 0) {
                            throw new UnsupportedOperationException("no order");
                        }
                        return one.compareTo(other);
                    });
                case EQUAL_ACROSS_CLASSES -> random.nextBoolean() ? new Ordered(id) : new Ordered(id) {};
                case MIXED_CLASSES ->
                    switch (id % 4) {
                        case 0 -> new Ordered(id);
                        case 1 -> new Plain(id);
                        case 2 -> "\0".repeat(id);
                        default -> (long) id << 32 | id;
                    };
            };
        }
    }
}
