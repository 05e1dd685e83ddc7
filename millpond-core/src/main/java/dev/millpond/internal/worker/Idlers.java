package dev.millpond.internal.worker;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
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

    private static final AtomicIntegerFieldUpdater<Idlers> SEARCHING =
            AtomicIntegerFieldUpdater.newUpdater(Idlers.class, "searching");

    // Every submission reads two of these counts, so they have a cache line that nothing else disturbs. The JVM keeps a
    // class's ints together and in order.
    @SuppressWarnings("unused")
    private int a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15;

    private volatile int searching;
    private volatile int spare = 1;
    private volatile int excess;
    private volatile int exhausted;

    @SuppressWarnings("unused")
    private int b0, b1, b2, b3, b4, b5, b6, b7, b8, b9, b10, b11, b12, b13, b14, b15;

    private final ReentrantLock lock = new ReentrantLock();
    private final Headcount headcount;

    /** Latest first, so that the same few workers stay warm and the rest retire. */
    private final SleeperStack parked = new SleeperStack();

    /** The parked worker that keeps time. It is called last. */
    private volatile @Nullable Sleeper keeper;

    Idlers(Headcount headcount) {
        this.headcount = headcount;
        this.excess = headcount.excess(0);
    }

    /** Returns whether queued work would need a spare to be called. */
    boolean needsCall() {
        return searching == 0 && spare > 0;
    }

    /** Returns how many more workers are awake than should be. It is negative if there is room. */
    int excess() {
        return excess;
    }

    /** Returns whether every worker is inside a task, and no other can be added. */
    boolean isExhausted() {
        return exhausted > 0 && searching == 0;
    }

    /** Calls a spare if that is still needed. */
    Errand call() {
        Sleeper called;
        lock.lock();
        try {
            if (!needsCall()) {
                return Errand.NONE;
            }
            if (excess >= 0) {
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
        SEARCHING.incrementAndGet(this);
    }

    /** Counts the caller out. It must then look for queued work. */
    void stopSearching() {
        SEARCHING.decrementAndGet(this);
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
        int over = headcount.excess(idle);
        excess = over;
        exhausted = idle == 0 && headcount.isFull() ? 1 : 0;
        spare = (over < 0 ? idle > 0 || headcount.canHireInto(over) : headcount.couldBeSized()) ? 1 : 0;
        lock.unlock();
    }
}
