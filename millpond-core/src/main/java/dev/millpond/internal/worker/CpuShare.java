package dev.millpond.internal.worker;

/**
 * How much one thread has lately computed while in native code. Where the kernel cannot be asked, little is taken to mean
 * that it waits there. Only time in native code counts: a thread that is throttled or starved in Java code uses little too.
 */
final class CpuShare {
    private static final double MEMORY_NANOS = 50_000_000;
    private static final double COMPUTING_SHARE = 0.2;

    private double nativeNanos;
    private double nativeCpuNanos;

    /** Adds a stretch of time that ended in native code or in Java code, and the processor time that it took. */
    void add(long nanos, long cpuNanos, boolean inNative) {
        double kept = Math.exp(-nanos / MEMORY_NANOS);
        nativeNanos = nativeNanos * kept + (inNative ? nanos : 0);
        // Time in Java code accounts for as much processor time.
        nativeCpuNanos = nativeCpuNanos * kept + (double) (cpuNanos - (inNative ? 0 : nanos));
    }

    boolean isKnown() {
        return nativeNanos > 0;
    }

    boolean isLow() {
        return nativeCpuNanos < nativeNanos * COMPUTING_SHARE;
    }
}
