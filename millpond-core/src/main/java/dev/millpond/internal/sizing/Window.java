package dev.millpond.internal.sizing;

/** A stretch of samples over which throughput is measured. */
final class Window {
    private static final double DEVIATIONS = 3.5;

    private long nanos;
    private long finished;

    void add(Sample sample) {
        nanos += sample.nanos();
        finished += sample.finished();
    }

    void clear() {
        nanos = 0;
        finished = 0;
    }

    void add(Window other) {
        nanos += other.nanos;
        finished += other.finished;
    }

    long nanos() {
        return nanos;
    }

    long finished() {
        return finished;
    }

    /** Returns how many tasks would finish in the given time, at this window's throughput. */
    double expectedIn(long otherNanos) {
        return (double) finished * otherNanos / Math.max(1, nanos);
    }

    /** Returns this window's throughput as a multiple of the other's. */
    double gainOver(Window other) {
        return finished / other.expectedIn(nanos);
    }

    /** Returns whether the two throughputs are too far apart for chance, even if tasks end at random. */
    boolean clearlyDiffersFrom(Window other) {
        double expected = other.expectedIn(nanos);
        double variance = Math.max((double) finished, expected) + expected * expected / other.finished;
        return Math.abs(finished - expected) > DEVIATIONS * Math.sqrt(variance);
    }
}
