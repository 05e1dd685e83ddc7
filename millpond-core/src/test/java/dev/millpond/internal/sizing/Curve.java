package dev.millpond.internal.sizing;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A number of workers over simulated time. */
final class Curve {
    private static final int POINTS = 2_000;

    private final NavigableMap<Long, Integer> changes = new TreeMap<>(Map.of(0L, 0));
    private int latest;

    void set(long nanos, int value) {
        if (value != latest) {
            latest = value;
            changes.put(nanos, value);
        }
    }

    int at(long nanos) {
        return changes.floorEntry(nanos).getValue();
    }

    int peak(long from, long to) {
        return changes.subMap(from, to).values().stream().reduce(at(from), Math::max);
    }

    double mean(long from, long to) {
        return points(from, to).average().orElseThrow();
    }

    /** Returns the part of the time that is spent further from the median than a quarter of it, and than two. */
    double unsettled(long from, long to) {
        int median = points(from, to).sorted().toArray()[POINTS / 2];
        int band = Math.max(2, median / 4);
        return (double) points(from, to)
                        .filter(value -> Math.abs(value - median) > band)
                        .count()
                / POINTS;
    }

    private IntStream points(long from, long to) {
        return LongStream.range(0, POINTS).mapToInt(i -> at(from + (to - from) * i / POINTS));
    }
}
