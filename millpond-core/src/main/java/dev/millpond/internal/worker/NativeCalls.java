package dev.millpond.internal.worker;

import dev.millpond.internal.sizing.Sample;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import org.jspecify.annotations.Nullable;

/**
 * Finds the blocked among threads that the JVM calls runnable, as it does one that reads a socket or a file. Such a thread
 * is in native code, which one that is stopped for a collection is not. And it is asleep there, which one that is throttled
 * or starved by a neighbour is not.
 */
final class NativeCalls {
    /** Asking the kernel takes some microseconds. */
    private static final int QUESTIONS_PER_SAMPLE = 24;

    /** Many pools never need the bean, so it is loaded only for a thread that stays runnable for this many samples. */
    private static final int SAMPLES_BEFORE_LOADING = 3;

    private static volatile @Nullable ThreadMXBean threads;

    private final Engine engine;
    private boolean loading;
    private int questionsLeft;

    /** The last verdict on any thread in native code. It stands in where there is none. */
    private boolean lastWasAsleep;

    NativeCalls(Engine engine) {
        this.engine = engine;
    }

    void startSample() {
        questionsLeft = QUESTIONS_PER_SAMPLE;
    }

    /** What is known of one worker from the samples in which it was runnable. */
    final class History {
        private final CpuShare share = new CpuShare();
        private int samplesInARow;
        private long lastCpu = -1;
        private boolean blocked;
        private boolean surelyAsleep;
        private long nanosWithoutCpu;

        /** Notes a sample at which the worker was not asked about. */
        void skip() {
            samplesInARow = 0;
            lastCpu = -1;
        }

        /** Returns whether a runnable thread is in truth blocked, the given time after the last sample. */
        boolean isBlocked(Thread thread, @Nullable KernelThread kernel, long nanos) {
            ThreadMXBean bean = threads;
            if (bean == null) {
                loadIfNeeded(++samplesInARow);
                return false;
            }
            long cpu = bean.isThreadCpuTimeSupported() ? Math.max(0, bean.getThreadCpuTime(thread.getId())) : 0;
            nanosWithoutCpu = cpu == lastCpu ? nanosWithoutCpu + nanos : 0;
            // A sleeper that has not run is where it was, and asking costs more than reading its time did.
            if (cpu == 0 || cpu != lastCpu || !surelyAsleep) {
                boolean inNative = isInNative(bean, thread);
                if (lastCpu >= 0) {
                    share.add(nanos, cpu - lastCpu, inNative);
                }
                surelyAsleep = false;
                // The JVM itself can hold a thread for long too, as when another is initializing a class.
                boolean held = kernel != null && cpu > 0 && nanosWithoutCpu >= Sample.STUCK_NANOS;
                blocked = (inNative || held) && isAsleep(kernel);
            }
            lastCpu = cpu;
            return blocked;
        }

        private boolean isAsleep(@Nullable KernelThread kernel) {
            if (kernel != null) {
                if (questionsLeft == 0) {
                    return lastWasAsleep;
                }
                try {
                    questionsLeft--;
                    lastWasAsleep = kernel.isAsleep();
                    surelyAsleep = lastWasAsleep;
                    return lastWasAsleep;
                } catch (IOException noFile) {
                    // The thread has ended, or the process can open no more files.
                }
            }
            lastWasAsleep = share.isKnown() ? share.isLow() : lastWasAsleep;
            return lastWasAsleep;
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
