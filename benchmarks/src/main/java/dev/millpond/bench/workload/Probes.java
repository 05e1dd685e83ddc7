package dev.millpond.bench.workload;

import dev.millpond.bench.contender.Callback;
import dev.millpond.bench.contender.Tasks;
import dev.millpond.bench.contender.Timers;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.Histogram;

/** Tasks that each note how long after its due time it started. Made beforehand, so that making them is not measured. */
final class Probes {
    private final Tally started = new Tally();
    private final Probe[] probes;
    private int used;
    private int awaited;
    private long lastDue = System.nanoTime();

    Probes(int count) {
        probes = new Probe[count];
        Arrays.setAll(probes, i -> new Probe());
    }

    void executeNext(Tasks pool) {
        pool.execute(next(System.nanoTime()));
    }

    /** As {@code now} was read before the contender reads the clock, a punctual contender can never seem early. */
    void armNext(Timers timers, long now, long delayMillis) {
        timers.arm(next(now + TimeUnit.MILLISECONDS.toNanos(delayMillis)), delayMillis);
    }

    /** Sleeps through the firing, so as not to disturb it, and then waits for the probes that are late. */
    void await() {
        sleepUntil(lastDue);
        started.awaitMore(used - awaited);
        awaited = used;
    }

    double microsLateAt(double percentile) {
        var histogram = new Histogram(3);
        for (Probe probe : probes) {
            histogram.recordValue(Math.max(0, probe.lateNanos));
        }
        return histogram.getValueAtPercentile(percentile) / 1e3;
    }

    long countEarly() {
        return Arrays.stream(probes).filter(probe -> probe.lateNanos < 0).count();
    }

    static void sleepUntil(long nanoTime) {
        long left;
        while ((left = nanoTime - System.nanoTime()) > 0) {
            LockSupport.parkNanos(left);
        }
    }

    private Probe next(long due) {
        Probe probe = probes[used++];
        probe.due = due;
        if (due - lastDue > 0) {
            lastDue = due;
        }
        return probe;
    }

    private final class Probe implements Callback {
        private long due;
        private long lateNanos;

        @Override
        public void run() {
            lateNanos = System.nanoTime() - due;
            started.increment();
        }
    }
}
