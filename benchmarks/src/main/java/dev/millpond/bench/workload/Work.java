package dev.millpond.bench.workload;

/**
 * Computing by amount rather than by the clock, so that a thread which loses its processor gets nothing done meanwhile.
 *
 * @param stepsPerMicro how much computing takes a microsecond on an idle processor
 */
public record Work(double stepsPerMicro) {
    private static final int TRIES = 500;
    private static final int STEPS_PER_TRY = 200_000;

    /** Goes by the fastest try, which ran compiled and undisturbed. */
    public static Work calibrate() {
        long fastest = Long.MAX_VALUE;
        for (int i = 0; i < TRIES; i++) {
            long start = System.nanoTime();
            stir(STEPS_PER_TRY);
            fastest = Math.min(fastest, System.nanoTime() - start);
        }
        return new Work(STEPS_PER_TRY * 1e3 / fastest);
    }

    void compute(int micros) {
        stir(Math.round(micros * stepsPerMicro));
    }

    /** Not JMH's {@code consumeCPU}, whose class would make the suite's own JVM warn about {@code Unsafe}. */
    private static void stir(long steps) {
        long bits = 1;
        for (long i = 0; i < steps; i++) {
            bits ^= bits << 13;
            bits ^= bits >>> 7;
            bits ^= bits << 17;
        }
        if (bits == 0) { // Using the result keeps the compiler from dropping the loop.
            throw new IllegalStateException("A xorshift sequence reached zero");
        }
    }
}
