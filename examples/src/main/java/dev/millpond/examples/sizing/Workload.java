package dev.millpond.examples.sizing;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.function.IntSupplier;

/** Computing, blocking and queueing for one lock, in turn and twice round. Only the blocking gains from many threads. */
final class Workload {
    private static final int LAPS = 2;
    private static final int REMOTE_CALL_MILLIS = 10;

    private record Phase(String name, int tasks, Callable<Long> task) {}

    private final List<Phase> phases;
    private final Phase locking;
    private final Object ledger = new Object();
    private long entries;

    Workload(double scale) {
        locking = new Phase("one lock", (int) Math.ceil(3_000 * scale), this::makeEntry);
        phases = List.of(
                new Phase("computing", (int) Math.ceil(2_400 * scale), () -> compute(300_000)),
                new Phase("blocking", (int) Math.ceil(8_000 * scale), Workload::callRemote),
                locking);
    }

    Timeline runOn(ExecutorService pool, IntSupplier liveThreads) throws InterruptedException, ExecutionException {
        var recorder = new Recorder(liveThreads);
        try (recorder) {
            recorder.start();
            for (int lap = 0; lap < LAPS; lap++) {
                for (Phase phase : phases) {
                    var tasks = Collections.nCopies(phase.tasks(), recorder.watch(phase.task()));
                    for (Future<Long> result : pool.invokeAll(tasks)) {
                        result.get();
                    }
                    recorder.endPhase(phase.name());
                }
            }
        }
        return recorder.timeline();
    }

    long tasks() {
        return LAPS * phases.stream().mapToLong(Phase::tasks).sum();
    }

    long lockers() {
        return (long) LAPS * locking.tasks();
    }

    long entries() {
        synchronized (ledger) {
            return entries;
        }
    }

    private static long callRemote() throws InterruptedException {
        Thread.sleep(REMOTE_CALL_MILLIS);
        return compute(30_000);
    }

    private long makeEntry() {
        long prepared = compute(30_000);
        synchronized (ledger) {
            entries++;
            return prepared + compute(120_000);
        }
    }

    /** A fixed amount of work, at a nanosecond or two a step. Spinning on the clock would progress while descheduled. */
    private static long compute(int steps) {
        long bits = steps;
        for (int i = 0; i < steps; i++) {
            bits ^= bits << 13;
            bits ^= bits >>> 7;
            bits ^= bits << 17;
        }
        return bits;
    }
}
