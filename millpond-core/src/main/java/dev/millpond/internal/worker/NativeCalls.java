package dev.millpond.internal.worker;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import org.jspecify.annotations.Nullable;

/**
 * Finds the blocked among threads that the JVM calls runnable, as it does one that reads a socket or a file. Such a thread
 * is in native code, and uses little processor time there. Little processor time alone would not do: a thread that is
 * throttled, starved by a neighbour or stopped for a collection uses little too.
 */
final class NativeCalls {
    private static final double MEMORY_NANOS = 50_000_000;
    private static final double LOAD_MEMORY_NANOS = 10_000_000;

    /** Native code that computes for less than this share of its time is waiting. */
    private static final double COMPUTING_SHARE = 0.2;

    /** Native code that takes this share of all processors may be starving its own threads. */
    private static final double FILLING_SHARE = 0.6;

    /** A runnable thread gets a turn within about this long for each thread that shares its processor. */
    private static final long SLICE_NANOS = 4_000_000;

    /** Many pools never need the bean, so it is loaded only for a thread that stays runnable for this many samples. */
    private static final int SAMPLES_BEFORE_LOADING = 3;

    private static volatile @Nullable ThreadMXBean threads;

    private final Engine engine;
    private final int processors;
    private boolean loading;

    /** The last verdict on any thread in native code. It stands in for that on a thread with no history. */
    private boolean lastWasBlocked;

    /** How many processors the pool's native code has lately kept busy, up to the last sample. */
    private double nativeLoad;

    private double nativeCpuInSample;

    NativeCalls(Engine engine) {
        this.engine = engine;
        this.processors = engine.settings.tuning().processors();
    }

    /** Ends a sample that came the given time after the one before. */
    void endSample(long nanos) {
        double weight = Math.min(1, nanos / LOAD_MEMORY_NANOS);
        nativeLoad += (Math.max(-processors, nativeCpuInSample / Math.max(1, nanos)) - nativeLoad) * weight;
        nativeCpuInSample = 0;
    }

    /** Where one worker has lately spent its time while runnable. */
    final class History {
        private int samplesInARow;
        private long lastCpu = -1;
        private boolean wasNative;
        private long nanosWithoutCpu;
        private double nativeNanos;
        private double nativeCpuNanos;

        /** Notes a sample at which the worker was not asked about. */
        void skip() {
            samplesInARow = 0;
            lastCpu = -1;
        }

        /** Returns whether a runnable thread is in truth blocked, the given time after the last sample. */
        boolean isBlocked(Thread thread, long nanos) {
            ThreadMXBean bean = threads;
            if (bean == null) {
                loadIfNeeded(++samplesInARow);
                return false;
            }
            long cpu = bean.isThreadCpuTimeSupported() ? Math.max(0, bean.getThreadCpuTime(thread.getId())) : 0;
            // A thread that has not run is where it was, and asking costs more than reading its time did.
            boolean inNative = (cpu > 0 && cpu == lastCpu) ? wasNative : isInNative(bean, thread);
            if (lastCpu >= 0) {
                double kept = Math.exp(-nanos / MEMORY_NANOS);
                nativeNanos = nativeNanos * kept + (inNative ? nanos : 0);
                // Time in Java code accounts for as much processor time.
                long nativeCpu = cpu - lastCpu - (inNative ? 0 : nanos);
                nativeCpuNanos = nativeCpuNanos * kept + (double) nativeCpu;
                nativeCpuInSample += (double) nativeCpu;
            }
            nanosWithoutCpu = cpu == lastCpu ? nanosWithoutCpu + nanos : 0;
            lastCpu = cpu;
            wasNative = inNative;
            if (nativeLoad >= FILLING_SHARE * processors) {
                return inNative && nanosWithoutCpu > 2 * SLICE_NANOS * (1 + engine.workers() / processors);
            }
            if (inNative && nativeNanos > 0) {
                lastWasBlocked = nativeCpuNanos < nativeNanos * COMPUTING_SHARE;
            }
            return inNative && lastWasBlocked;
        }
    }

    private static boolean isInNative(ThreadMXBean bean, Thread thread) {
        ThreadInfo info = bean.getThreadInfo(thread.getId());
        return info != null && info.isInNative();
    }

    /** Loading takes tens of milliseconds, which the supervisor cannot spare, so a passing thread does it. */
    private void loadIfNeeded(int samplesInARow) {
        if (samplesInARow >= SAMPLES_BEFORE_LOADING && !loading) {
            loading = true;
            try {
                engine.crew.start(engine.settings.threads()::starter, NativeCalls::load);
            } catch (OutOfMemoryError noThread) {
                load();
            }
        }
    }

    private static void load() {
        ThreadMXBean bean = ManagementFactory.getThreadMXBean();
        isInNative(bean, Thread.currentThread());
        threads = bean;
    }
}
