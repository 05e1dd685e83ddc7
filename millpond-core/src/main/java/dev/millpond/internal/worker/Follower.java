package dev.millpond.internal.worker;

import dev.millpond.internal.sizing.Sample;
import dev.millpond.internal.worker.Clock.Idler;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Tells {@link Quiet} whether one thread is idle or blocked. Sizing's {@link Observer} may be wrong now and then, but this may
 * not: the JVM still calls a thread waiting when it has been woken and has no processor yet, so the kernel is asked too.
 */
final class Follower {
    /** Loading the bean takes tens of milliseconds, which tests whose tasks never block are spared. */
    private static final class Bean {
        static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    }

    final Yielder yielder = new Yielder();

    private final Thread thread;
    private final @Nullable KernelThread kernel;
    private final boolean virtual;
    private long lastProcessorTime = -1;
    private volatile @Nullable Idler idler;
    private volatile long lastRanAt = System.nanoTime();

    private Follower(Thread thread, @Nullable KernelThread kernel, boolean virtual) {
        this.virtual = virtual;
        this.thread = thread;
        this.kernel = kernel;
    }

    static Follower ofCurrentThread() {
        Thread thread = Thread.currentThread();
        return VirtualThreads.isCurrent() ? ofVirtual(thread) : new Follower(thread, KernelThread.current(), false);
    }

    static Follower ofVirtual(Thread thread) {
        return new Follower(thread, null, true);
    }

    /** Follows a thread without the kernel's help. */
    static Follower ofStranger(Thread thread) {
        return new Follower(thread, null, false);
    }

    void fallAsleep(Idler reason) {
        idler = reason;
    }

    void wakeUp() {
        lastRanAt = System.nanoTime();
        idler = null;
    }

    /** Returns what would wake the thread, for as long as it is idle. */
    @Nullable
    Idler idler() {
        return idler;
    }

    boolean isBlocked() {
        return switch (thread.getState()) {
            case NEW -> false;
            case RUNNABLE -> !virtual && isStuck();
            // A nap is in real time, and is followed by a look at the queues.
            case BLOCKED, WAITING, TIMED_WAITING -> !(LockSupport.getBlocker(thread) instanceof Napping) && isAsleep();
            case TERMINATED -> true;
        };
    }

    /** Returns whether {@link #isBlocked} can be out of date. Whoever unparks a virtual thread changes its state too. */
    boolean mayHaveBeenWoken() {
        return virtual ? thread.getState() == Thread.State.BLOCKED : kernel == null && !hasEnded();
    }

    boolean isVirtual() {
        return virtual;
    }

    boolean hasEnded() {
        return thread.getState() == Thread.State.TERMINATED;
    }

    /** Returns the nanoseconds for which the thread has run, or 0 if that is not known. */
    long processorTime() {
        return Bean.THREADS.isThreadCpuTimeSupported() ? Math.max(0, Bean.THREADS.getThreadCpuTime(thread.getId())) : 0;
    }

    /** Finds a thread that is reading a socket, say. One that waits for a disk or for the JVM soon runs again. */
    private boolean isStuck() {
        long now = System.nanoTime();
        if (now - lastRanAt < Sample.STUCK_NANOS) {
            return false;
        }
        long time = processorTime();
        if (time != lastProcessorTime) {
            lastProcessorTime = time;
            lastRanAt = now;
            return false;
        }
        return kernel == null ? isInNative() : isAsleep();
    }

    private boolean isInNative() {
        ThreadInfo info = Bean.THREADS.getThreadInfo(thread.getId());
        return info != null && info.isInNative();
    }

    private boolean isAsleep() {
        try {
            return kernel == null || kernel.isAsleep();
        } catch (IOException ended) {
            return false;
        }
    }
}
