package dev.millpond.internal.worker;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The wake protocol: who is searching for work, who is parked, and whether another worker could be hired.
 *
 * <p><b>Invariant.</b> While work is queued and there is a <i>spare</i> (a parked worker or a vacancy), some worker is
 * <i>searching</i>. A submitter queues its task and then calls a spare if nobody is searching. A searcher that stops,
 * to run a task or to park, first counts itself out and then looks at the queues, and if there is work it does as a
 * submitter would. Each side writes and then reads what the other writes, so at least one sees the other.
 *
 * <p>A parked worker counts as searching from the moment it is called, so one task wakes one thread. A hire hides the
 * other vacancies until its thread arrives and searches, but not the parked workers, since a factory may be slow.
 * Retiring turns a parked worker into a vacancy in one step, so a submitter that races with it finds one or the other.
 */
final class Idlers {
    // Every submission reads these two, so they have a cache line that nothing else disturbs.
    private static final int SEARCHING = 32;
    private static final int SPARE = 33;

    private final AtomicIntegerArray counts = new AtomicIntegerArray(64);
    private final ReentrantLock lock = new ReentrantLock();
    private final int minWorkers;
    private final int maxWorkers;

    /** Latest first, so that the same few workers stay warm and the rest retire. */
    private final SleeperStack parked = new SleeperStack();

    /** The parked worker that keeps time. It is called last. */
    private volatile @Nullable Sleeper keeper;

    /** Includes workers whose threads are still being started. */
    private final AtomicInteger workers;

    private int arriving;
    private boolean hiring = true;

    /** Starts with the minimum hired; the caller starts their threads. */
    Idlers(int minWorkers, int maxWorkers) {
        this.minWorkers = minWorkers;
        this.maxWorkers = maxWorkers;
        this.workers = new AtomicInteger(minWorkers);
        this.arriving = minWorkers;
        counts.set(SPARE, minWorkers == 0 ? maxWorkers : 0);
    }

    /** Returns whether queued work would need a spare to be called. */
    boolean needsCall() {
        return counts.get(SEARCHING) == 0 && counts.get(SPARE) > 0;
    }

    /** Calls a spare if that is still needed. Returns true if it was a vacancy, which the caller must now fill. */
    boolean call() {
        Sleeper called;
        lock.lock();
        try {
            if (!needsCall()) {
                return false;
            }
            called = parked.size() == 0 ? keeper : parked.top();
            if (called == null) {
                workers.incrementAndGet();
                arriving++;
                return true;
            }
            startSearching();
            unlist(called);
            called.called = true;
        } finally {
            recountAndUnlock();
        }
        called.wakeNow();
        return false;
    }

    /** Counts a new worker as searching. */
    void arrive() {
        lock.lock();
        try {
            startSearching();
            arriving--;
        } finally {
            recountAndUnlock();
        }
    }

    void startSearching() {
        counts.incrementAndGet(SEARCHING);
    }

    /** Counts the caller out. It must then look for queued work. */
    void stopSearching() {
        counts.decrementAndGet(SEARCHING);
    }

    /** Lists a worker as parked, and returns whether it is to keep time. */
    boolean park(Sleeper sleeper) {
        lock.lock();
        try {
            sleeper.called = false;
            if (keeper == null) {
                keeper = sleeper;
                return true;
            }
            parked.push(sleeper);
            return false;
        } finally {
            recountAndUnlock();
        }
    }

    /** Takes a worker off the list of its own accord. Returns false if it was called first, and so is searching. */
    boolean unpark(Sleeper sleeper) {
        lock.lock();
        try {
            return unlist(sleeper);
        } finally {
            recountAndUnlock();
        }
    }

    /** Turns a parked worker into a vacancy, unless it has been called or the minimum needs it. */
    boolean retire(Sleeper sleeper, boolean keepMinimum) {
        lock.lock();
        try {
            if ((keepMinimum && !hasSurplus()) || !unlist(sleeper)) {
                return false;
            }
            workers.decrementAndGet();
            return true;
        } finally {
            recountAndUnlock();
        }
    }

    /** Turns a hire whose thread is missing back into a vacancy, and stops hiring until further notice. */
    void abandonHire() {
        lock.lock();
        try {
            workers.decrementAndGet();
            arriving--;
            hiring = false;
        } finally {
            recountAndUnlock();
        }
    }

    void resumeHiring() {
        lock.lock();
        try {
            hiring = true;
        } finally {
            recountAndUnlock();
        }
    }

    /** Has every parked worker look at the world again. */
    void rouseAll() {
        lock.lock();
        try {
            parked.wakeAll();
            Sleeper sleeper = keeper;
            if (sleeper != null) {
                sleeper.wakeNow();
            }
        } finally {
            lock.unlock();
        }
    }

    @Nullable
    Sleeper keeper() {
        return keeper;
    }

    int workers() {
        return workers.get();
    }

    boolean hasSurplus() {
        return workers() > minWorkers;
    }

    private boolean unlist(Sleeper sleeper) {
        if (sleeper.called) {
            return false;
        }
        if (keeper == sleeper) {
            keeper = null;
        } else {
            parked.remove(sleeper);
        }
        return true;
    }

    private void recountAndUnlock() {
        counts.set(
                SPARE,
                parked.size() + (keeper == null ? 0 : 1) + (hiring && arriving == 0 ? maxWorkers - workers() : 0));
        lock.unlock();
    }
}
