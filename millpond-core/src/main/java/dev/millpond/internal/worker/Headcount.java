package dev.millpond.internal.worker;

import java.util.function.Consumer;

/**
 * How many workers there are, and how many may be awake. {@link Idlers} makes every change, under its lock. The volatile fields can be read without it.
 */
final class Headcount {
    // These changes must work on a full heap or stack, where making a lambda would fail.

    /** Turns a hire whose thread is missing back into a vacancy, and stops hiring until further notice. */
    static final Consumer<Headcount> ABANDON_HIRE = count -> {
        count.addWorkers(-1);
        count.arriving--;
        count.hiring = false;
    };

    static final Consumer<Headcount> RESUME_HIRING = count -> count.hiring = true;
    static final Consumer<Headcount> STOP_SIZING = count -> count.sizing = false;
    static final Consumer<Headcount> START_WAITING = count -> count.waiting++;
    static final Consumer<Headcount> STOP_WAITING = count -> count.waiting--;

    private static final int MOST_ARRIVING = 3;

    private final int parallelism;
    private volatile Limits limits;

    /** Includes workers whose threads are still being started. */
    private volatile int workers;

    private volatile int peak;
    private volatile boolean sizing;
    private volatile int target;
    private int arriving;
    private boolean hiring = true;

    /** The workers that wait for a task of their own pool. They are known to be blocked, so they are not counted as awake. */
    private int waiting;

    Headcount(Limits limits, int parallelism) {
        this.parallelism = parallelism;
        this.limits = limits;
        this.target = base();
    }

    Limits limits() {
        return limits;
    }

    /** Returns how many workers may be awake without any sign of blocking. */
    int base() {
        return baseOf(limits);
    }

    int baseOf(Limits bounds) {
        return Math.max(bounds.min(), Math.min(parallelism, bounds.max()));
    }

    /** Returns whether there is anything for sizing to decide. */
    boolean isElastic() {
        Limits bounds = limits;
        return baseOf(bounds) < bounds.max();
    }

    int workers() {
        return workers;
    }

    int peak() {
        return peak;
    }

    boolean isSizing() {
        return sizing;
    }

    boolean isAboveBase() {
        return target > base();
    }

    boolean hasSurplus() {
        return workers > limits.min();
    }

    void setLimits(Limits value) {
        limits = value;
        setTarget(sizing ? target : 0);
    }

    void setTarget(int value) {
        target = Math.max(base(), Math.min(value, limits.max()));
    }

    /** While nobody is sizing the pool, room that was made for blocked workers must not outlast them. */
    void forgetUnusedRoom(int idle) {
        if (!sizing) {
            setTarget(Math.min(target, workers - idle + base()));
        }
    }

    void startSizing() {
        sizing = true;
    }

    void hire() {
        addWorkers(1);
        arriving++;
    }

    void arrive() {
        arriving--;
        peak = Math.max(peak, workers - arriving);
    }

    void retire() {
        addWorkers(-1);
    }

    /** A worker that has not arrived does not count, since its thread may be slow to start while another is idle. */
    int excess(int idle) {
        int awake = workers - arriving - idle;
        return Math.max(awake - waiting - target, awake - limits.max());
    }

    /**
     * A hire hides the other vacancies until its thread arrives and searches, so that one task starts one thread. Only when
     * many blocked workers are to be made up for do a few start side by side.
     */
    private boolean canHire() {
        int side = target > base() && target - workers >= MOST_ARRIVING ? MOST_ARRIVING : 1;
        return hiring && arriving < side && workers < limits.max();
    }

    /** Returns whether one more may be hired, given the {@link #excess}. */
    boolean canHireInto(int excess) {
        return excess + arriving < 0 && canHire();
    }

    boolean isFull() {
        return arriving == 0 && !canHire();
    }

    boolean couldBeSized() {
        return isElastic() && !sizing;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Writers hold the lock.
    private void addWorkers(int change) {
        workers += change;
    }
}
