package dev.millpond.lincheck;

/** A key that has the same hash as every other. */
record Key(int number) implements Comparable<Key> {
    @Override
    public boolean equals(Object other) {
        return other instanceof Key key && key.number == number;
    }

    @Override
    public int hashCode() {
        return 0;
    }

    @Override
    public int compareTo(Key other) {
        return Integer.compare(number, other.number);
    }
}
