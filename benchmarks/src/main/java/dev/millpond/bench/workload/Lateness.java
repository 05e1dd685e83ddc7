package dev.millpond.bench.workload;

import dev.millpond.bench.contender.Timers;
import java.util.EnumMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;

/** Workloads whose timers fire. */
public final class Lateness {
    private static final int LONGEST_DELAY_MILLIS = 120;
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

    /** Time allowed for arming each timer of a flood before the first is due. */
    private static final long ARMING_NANOS = 600;

    private final SplittableRandom random = new SplittableRandom(1);
    private final Trial trial;
    private final Timers timers;

    /** Starts the contender and warms it up. */
    public Lateness(Trial trial) {
        this.trial = trial;
        this.timers = trial.contender().startTimers();
        for (int i = 0; i < 3; i++) {
            fireWithin(new Probes(50_000), 50_000, SECOND / 10);
        }
    }

    /** A million timers, all due within the same second. The CPU time includes arming them. */
    public Map<Metric, Double> flood() {
        int count = trial.scaled(1_000_000);
        // At the real density and then the real size, so that the time goes to firing and not to compiling.
        fireWithin(new Probes(count / 3), count / 3, SECOND / 3);
        fireWithin(tenuredProbes(count), count, SECOND);
        Probes probes = tenuredProbes(count);
        long before = CpuTime.ofProcess();
        fireWithin(probes, count, SECOND);
        double cpu = (double) (CpuTime.ofProcess() - before);
        Map<Metric, Double> figures = figuresOf(probes);
        figures.put(Metric.CPU, cpu / count);
        return figures;
    }

    /** 400 timers a second, so that the timer is idle before nearly every one. */
    public Map<Metric, Double> sparse() {
        int perSecond = trial.scaled(400);
        int count = perSecond * 3 / 2;
        Probes probes = tenuredProbes(count);
        fireShortTimers(new Probes(count / 8), count / 8, SECOND / perSecond); // For timers that adapt to the pace.
        fireShortTimers(probes, count, SECOND / perSecond);
        return figuresOf(probes);
    }

    /** 40,000 timers armed at once. Several such bursts are pooled, as one lasts only a moment. */
    public Map<Metric, Double> burst() {
        int bursts = 8;
        int count = trial.scaled(40_000);
        Probes probes = tenuredProbes(bursts * count);
        for (int i = 0; i < 3; i++) {
            fireShortTimers(new Probes(count), count, 0);
        }
        for (int i = 0; i < bursts; i++) {
            fireShortTimers(probes, count, 0);
        }
        return figuresOf(probes);
    }

    private void fireWithin(Probes probes, int count, long spanNanos) {
        long opening = System.nanoTime() + count * ARMING_NANOS;
        for (int i = 0; i < count; i++) {
            long now = System.nanoTime();
            long delayNanos = opening + random.nextLong(spanNanos) - now;
            probes.armNext(timers, now, Math.max(1, TimeUnit.NANOSECONDS.toMillis(delayNanos)));
        }
        probes.await();
    }

    /** Gaps are random, so that deadlines keep no fixed phase to a contender's tick. */
    private void fireShortTimers(Probes probes, int count, long meanGapNanos) {
        long next = System.nanoTime();
        for (int i = 0; i < count; i++) {
            if (meanGapNanos > 0) {
                next += random.nextLong(2 * meanGapNanos);
                Probes.sleepUntil(next);
            }
            probes.armNext(timers, System.nanoTime(), random.nextInt(1, LONGEST_DELAY_MILLIS + 1));
        }
        probes.await();
    }

    /** Otherwise the contender would be charged for the collector's copying of the probes. */
    private static Probes tenuredProbes(int count) {
        var probes = new Probes(count);
        System.gc();
        return probes;
    }

    private static Map<Metric, Double> figuresOf(Probes probes) {
        return new EnumMap<>(Map.of(
                Metric.MEDIAN_LATENESS, probes.microsLateAt(50),
                Metric.P99_LATENESS, probes.microsLateAt(99),
                Metric.FIRED_EARLY, (double) probes.countEarly()));
    }
}
