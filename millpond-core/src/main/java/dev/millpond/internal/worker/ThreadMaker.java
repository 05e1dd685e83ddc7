package dev.millpond.internal.worker;

import java.security.PrivilegedAction;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Makes a pool's threads, so that they take nothing from whichever thread happens to need one. */
public final class ThreadMaker {
    /** Until this release, a new thread holds the class loaders of all the code on its maker's stack. */
    private static final int RELEASE_WITHOUT_ACCESS_CONTEXT = 24;

    /** What the threads take from whoever built the pool. */
    public record Origin(ThreadGroup group, @Nullable ClassLoader loader) {
        /** Returns the calling thread's. */
        public static Origin current() {
            Thread thread = Thread.currentThread();
            return new Origin(thread.getThreadGroup(), thread.getContextClassLoader());
        }

        /** Returns the JVM's own, for a pool that belongs to no caller. */
        public static Origin system() {
            ThreadGroup root = Thread.currentThread().getThreadGroup();
            while (root.getParent() != null) {
                root = root.getParent();
            }
            return new Origin(root, ClassLoader.getSystemClassLoader());
        }
    }

    private final String poolName;
    private final Origin origin;

    private final int priority;
    private final long stackSize;
    private final @Nullable ThreadFactory factory;
    private final AtomicLong lastIndex = new AtomicLong();

    /** With a factory this is known only once it has made a thread. */
    private volatile boolean daemon;

    public ThreadMaker(
            String poolName,
            Origin origin,
            boolean daemon,
            int priority,
            long stackSize,
            @Nullable ThreadFactory factory) {
        this.poolName = poolName;
        this.origin = origin;
        this.daemon = daemon;
        this.priority = priority;
        this.stackSize = stackSize;
        this.factory = factory;
    }

    /** Returns the workers' stack size in bytes, or 0 for the JVM's default. */
    public long stackSize() {
        return stackSize;
    }

    boolean isDaemon() {
        return daemon;
    }

    boolean hasFactory() {
        return factory != null;
    }

    Thread worker(Runnable body) {
        if (factory == null) {
            return make(body, poolName + "-" + lastIndex.incrementAndGet(), daemon, stackSize);
        }
        Thread thread = factory.newThread(body);
        if (thread == null || thread.getState() != Thread.State.NEW) {
            throw new IllegalStateException(
                    "threadFactory must return a new, unstarted thread, but returned " + thread);
        }
        daemon = thread.isDaemon();
        return thread;
    }

    /** Makes a thread that holds the JVM open if a worker would, since at times it is the only one that the pool has. */
    Thread supervisor(Runnable body) {
        return make(body, poolName + "-supervisor", daemon, 0);
    }

    /** Makes a thread that waits for outside events. Whatever it waits for has the supervisor hold the JVM open. */
    public Thread listener(Runnable body, String role) {
        return make(body, poolName + "-" + role, true, 0);
    }

    Thread reserve(Runnable body) {
        return named(body, poolName + "-reserve");
    }

    /** Makes a thread that runs callbacks but is not a worker. */
    public Thread named(Runnable body, String name) {
        return make(body, name, daemon, stackSize);
    }

    /** Makes a virtual thread. */
    public Thread virtual(Runnable body, String name) {
        Thread thread = VirtualThreads.unstarted(body);
        thread.setName(name);
        thread.setContextClassLoader(origin.loader());
        return thread;
    }

    /** Makes a short-lived thread on which to call the user's factory, whose threads inherit from their maker. */
    Thread starter(Runnable body) {
        return make(body, poolName + "-starter", false, 0);
    }

    // AccessController is called only on the releases that need it, and the priority is the user's choice.
    @SuppressWarnings({"removal", "ThreadPriorityCheck"})
    private Thread make(Runnable body, String name, boolean isDaemon, long stackBytes) {
        PrivilegedAction<Thread> construct = () -> construct(origin.group(), body, name, stackBytes);
        Thread thread = Runtime.version().feature() < RELEASE_WITHOUT_ACCESS_CONTEXT
                ? java.security.AccessController.doPrivileged(construct)
                : construct.run();
        thread.setDaemon(isDaemon);
        thread.setPriority(priority);
        thread.setContextClassLoader(origin.loader());
        return thread;
    }

    private static Thread construct(ThreadGroup group, Runnable body, String name, long stackBytes) {
        try {
            return new Thread(group, body, name, stackBytes, false);
        } catch (IllegalThreadStateException destroyed) {
            // Before Java 19 a thread group can be destroyed. The root never is.
            return construct(group.getParent(), body, name, stackBytes);
        }
    }
}
