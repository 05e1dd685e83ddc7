package dev.millpond.bench.workload;

import org.openjdk.jmh.infra.Blackhole;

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
            Blackhole.consumeCPU(STEPS_PER_TRY);
            fastest = Math.min(fastest, System.nanoTime() - start);
        }
        return new Work(STEPS_PER_TRY * 1e3 / fastest);
    }

    void compute(int micros) {
        Blackhole.consumeCPU(Math.round(micros * stepsPerMicro));
    }
}
