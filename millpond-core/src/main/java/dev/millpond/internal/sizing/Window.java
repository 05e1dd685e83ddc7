package dev.millpond.internal.sizing;

/** A stretch of samples over which throughput is measured. */
final class Window {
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

    long nanos() {
        return nanos;
    }

    long finished() {
        return finished;
    }

    /** Returns the tasks finished per nanosecond. */
    double rate() {
        return (double) finished / Math.max(1, nanos);
    }

    /** Returns how many tasks would have finished at the given rate. */
    double expected(double rate) {
        return rate * nanos;
    }
}
