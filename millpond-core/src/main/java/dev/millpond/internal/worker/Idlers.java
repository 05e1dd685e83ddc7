package dev.millpond.internal.worker;

import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The wake protocol: who is searching for work, who is parked, and whom to call next.
 *
 * <p><b>Invariant.</b> While work is queued and there is a <i>spare</i>, some worker is <i>searching</i>. Below the
 * target a spare is a parked worker or a vacancy. At the target it is the supervisor, if that is not sizing the pool yet.
 * A submitter queues its task and then calls a spare if nobody is searching. A searcher that stops, to run a task or to
 * park, first counts itself out and then looks at the queues, and if there is work it does as a submitter would. So does
 * whoever makes a spare. Each side writes and then reads what the other writes, so at least one sees the other.
 *
 * <p>A parked worker counts as searching from the moment it is called, so one task wakes one thread. Retiring turns a
 * parked worker into a vacancy in one step, so a submitter that races with it finds one or the other.
 */
final class Idlers {
    /** What the caller of a spare must still do. */
    enum Errand {
        NONE,
        HIRE,
        WAKE_SUPERVISOR
    }

    // Every submission reads the first two, so they have a cache line that nothing else disturbs.
    private static final int SEARCHING = 32;
    private static final int SPARE = 33;
    private static final int EXCESS = 34;
    private static final int EXHAUSTED = 35;

    private final AtomicIntegerArray counts = new AtomicIntegerArray(64);
    private final ReentrantLock lock = new ReentrantLock();
    private final Headcount headcount;

    /** Latest first, so that the same few workers stay warm and the rest retire. */
    private final SleeperStack parked = new SleeperStack();

    /** The parked worker that keeps time. It is called last. */
    private volatile @Nullable Sleeper keeper;

    Idlers(Headcount headcount) {
        this.headcount = headcount;
        counts.set(EXCESS, headcount.excess(0));
        counts.set(SPARE, 1);
    }

    /** Returns whether queued work would need a spare to be called. */
    boolean needsCall() {
        return counts.get(SEARCHING) == 0 && counts.get(SPARE) > 0;
    }

    /** Returns how many more workers are awake than should be. It is negative if there is room. */
    int excess() {
        return counts.get(EXCESS);
    }

    /** Returns whether every worker is inside a task, and no other can be added. */
    boolean isExhausted() {
        return counts.get(EXHAUSTED) > 0 && counts.get(SEARCHING) == 0;
    }

    /** Calls a spare if that is still needed. */
    Errand call() {
        Sleeper called;
        lock.lock();
        try {
            if (!needsCall()) {
                return Errand.NONE;
            }
            if (excess() >= 0) {
                headcount.startSizing();
                return Errand.WAKE_SUPERVISOR;
            }
            called = parked.size() == 0 ? keeper : parked.top();
            if (called == null) {
                headcount.hire();
                return Errand.HIRE;
            }
            startSearching();
            unlist(called);
            called.called = true;
        } finally {
            recountAndUnlock();
        }
        called.wakeNow();
        return Errand.NONE;
    }

    /** Takes a vacancy, which the caller must then fill, if there are fewer workers than the minimum. */
    boolean hireForMinimum() {
        lock.lock();
        try {
            if (headcount.workers() >= headcount.limits().min()) {
                return false;
            }
            headcount.hire();
            return true;
        } finally {
            recountAndUnlock();
        }
    }

    /** Changes the headcount. If that may have made a spare, the caller must then look for queued work. */
    void change(Consumer<Headcount> change) {
        lock.lock();
        try {
            change.accept(headcount);
        } finally {
            recountAndUnlock();
        }
    }

    /** Counts a new worker as searching. */
    void arrive() {
        lock.lock();
        try {
            startSearching();
            headcount.arrive();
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
            } else {
                parked.push(sleeper);
            }
            headcount.forgetUnusedRoom(idle());
            return keeper == sleeper;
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

    /** Turns a parked worker into a vacancy, unless it has been called or that would leave fewer than {@code keep}. */
    boolean retire(Sleeper sleeper, ToIntFunction<Limits> keep) {
        lock.lock();
        try {
            if (headcount.workers() <= keep.applyAsInt(headcount.limits()) || !unlist(sleeper)) {
                return false;
            }
            headcount.retire();
            return true;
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

    private int idle() {
        return parked.size() + (keeper == null ? 0 : 1);
    }

    private void recountAndUnlock() {
        int idle = idle();
        int excess = headcount.excess(idle);
        boolean spare = excess < 0 ? idle > 0 || headcount.canHire() : headcount.couldBeSized();
        counts.setRelease(EXCESS, excess);
        counts.setRelease(EXHAUSTED, idle == 0 && headcount.isFull() ? 1 : 0);
        counts.set(SPARE, spare ? 1 : 0);
        lock.unlock();
    }
}
