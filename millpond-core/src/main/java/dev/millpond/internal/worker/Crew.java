package dev.millpond.internal.worker;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Every thread that a pool has started, and the pool's termination.
 *
 * <p><b>Invariant.</b> Under one lock, threads are admitted, threads leave, and the pool is found to be drained with no
 * thread left. After that none is admitted, so once those that left have died the pool has no live thread.
 */
public final class Crew {
    private final BooleanSupplier drained;
    private final Clock clock;
    private final ReentrantLock lock = new ReentrantLock();
    private final Set<Thread> threads = new HashSet<>();
    /** The threads that have not yet come to their body. */
    private final Set<Thread> expected = new HashSet<>();

    private final Map<Thread, Runnable> listeners = new ConcurrentHashMap<>();
    private final List<Thread> dying = new ArrayList<>();
    private final CountDownLatch ended = new CountDownLatch(1);

    Crew(BooleanSupplier drained, Clock clock) {
        this.clock = clock;
        this.drained = drained;
    }

    /** Runs the body on a new thread. If this throws, or returns false as the pool has ended, the body does not run. */
    public boolean start(ThreadFactory factory, Runnable body) {
        return start(factory, () -> clock.follow(body), null);
    }

    /**
     * Starts, in the same way, a thread that waits for events from outside the JVM, and runs no callback.
     *
     * @param rouse has it check whether the pool is drained; it must take no lock
     */
    public boolean startListener(ThreadFactory factory, Runnable body, Runnable rouse) {
        return start(factory, body, rouse);
    }

    private boolean start(ThreadFactory factory, Runnable body, @Nullable Runnable rouse) {
        // From Java 21 a dead thread keeps its Runnable, and the last to die are kept here.
        AtomicReference<@Nullable Runnable> once = new AtomicReference<>(body);
        Thread thread = factory.newThread(() -> {
            if (enter(Thread.currentThread())) {
                try {
                    Objects.requireNonNull(once.getAndSet(null)).run();
                } finally {
                    leave(Thread.currentThread());
                }
            }
        });
        lock.lock();
        try {
            if (ended.getCount() == 0) {
                return false;
            }
            if (rouse != null) {
                listeners.put(thread, rouse);
            }
            threads.add(thread);
            expected.add(thread);
        } finally {
            lock.unlock();
        }
        try {
            thread.start();
        } catch (Throwable failure) {
            leave(thread);
            throw failure;
        }
        return true;
    }

    private boolean enter(Thread thread) {
        lock.lock();
        try {
            return expected.remove(thread);
        } finally {
            lock.unlock();
        }
    }

    /** Returns the threads that have been admitted and have not come to their body. A factory's may never do so. */
    List<Thread> expected() {
        lock.lock();
        try {
            return List.copyOf(expected);
        } finally {
            lock.unlock();
        }
    }

    /** Lets go of a thread that has died without coming to its body, and returns whether it was one. */
    boolean dropIfLost(Thread thread) {
        if (thread.getState() != Thread.State.TERMINATED || !enter(thread)) {
            return false;
        }
        leave(thread);
        return true;
    }

    private void leave(Thread thread) {
        lock.lock();
        try {
            expected.remove(thread);
            threads.remove(thread);
            listeners.remove(thread);
            dying.removeIf(earlier -> !earlier.isAlive());
            dying.add(thread);
            endIfDrained();
        } finally {
            lock.unlock();
        }
    }

    void endIfDrained() {
        lock.lock();
        try {
            if (threads.isEmpty() && drained.getAsBoolean()) {
                ended.countDown();
            }
        } finally {
            lock.unlock();
        }
    }

    void rouseListeners() {
        listeners.values().forEach(Runnable::run);
    }

    /** Does something that keeps the pool from being drained, unless it has ended. Returns whether it did. */
    public boolean unlessEnded(Runnable action) {
        lock.lock();
        try {
            boolean live = ended.getCount() > 0;
            if (live) {
                action.run();
            }
            return live;
        } finally {
            lock.unlock();
        }
    }

    /** Returns whether a thread is one of the pool's. */
    public boolean includes(Thread thread) {
        lock.lock();
        try {
            return threads.contains(thread);
        } finally {
            lock.unlock();
        }
    }

    /** Returns the pool's threads, without the listeners. */
    public List<Thread> threads() {
        lock.lock();
        try {
            List<Thread> copy = new ArrayList<>(threads);
            copy.removeAll(listeners.keySet());
            return copy;
        } finally {
            lock.unlock();
        }
    }

    /** Returns whether the pool has ended and all its threads have died. */
    public boolean isTerminated() {
        // Nothing changes the list once the latch is open.
        return ended.getCount() == 0 && dying.stream().noneMatch(Thread::isAlive);
    }

    /** Waits until {@link #isTerminated} or the time is up, and returns which. */
    public boolean awaitTermination(long nanos) throws InterruptedException {
        long start = System.nanoTime();
        if (!isTerminated() && ended.await(nanos, TimeUnit.NANOSECONDS)) {
            for (Thread thread : dying) {
                TimeUnit.NANOSECONDS.timedJoin(thread, Math.max(0, nanos) - (System.nanoTime() - start));
            }
        }
        return isTerminated();
    }
}
