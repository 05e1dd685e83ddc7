package dev.millpond.internal.worker;

import static dev.millpond.internal.timer.TimerNode.NEVER;

import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * The testkit's clock. It moves from one due time to the next, and at each has its pools do all that they can.
 *
 * <p>On the way no alarm rings for the time alone, since waking the keeper and the supervisor at every step would take
 * most of the time. The advancing thread collects the timers and calls the workers in their place, and rouses the
 * supervisor for time limits. Alarms that were passed, as for a keep-alive, ring at the end.
 *
 * <p><b>Invariant.</b> The time changes only while every thread of every pool is idle or blocked, and no more can be done.
 */
public final class Stepper implements Clock {
    /** An alarm of 0 means "at once", so it must not be a time that comes. */
    private static final long ORIGIN = 1;

    private final List<Engine> engines = new CopyOnWriteArrayList<>();
    private final Quiet quiet = new Quiet(engines, ORIGIN);
    private final ReentrantLock advancing = new ReentrantLock();
    private final Supplier<Instant> wallClock;
    private volatile long now = ORIGIN;

    /** Makes a clock with no pool on it, whose pools read the given wall clock. */
    public Stepper(Supplier<Instant> wallClock) {
        this.wallClock = wallClock;
    }

    /** Builds a pool on this clock from a {@code PoolBuilder}. */
    public Object build(Object builder) {
        // Told of one processor, workers go idle without spinning first.
        return Retuning.build(
                builder, tuning -> tuning.withClock(this).withProcessors(1).withParallelism(tuning.parallelism()));
    }

    /** Returns by how many nanoseconds the clock has been advanced. */
    public long elapsed() {
        return now - ORIGIN;
    }

    /** Returns whether the caller is inside a callback of one of this clock's pools. */
    public boolean isInCallback() {
        return engines.stream().anyMatch(engine -> engine.seats.current() != null);
    }

    /** Moves the time on, or does nothing and returns false if the clock cannot count that far. */
    public boolean advance(long nanos) throws InterruptedException {
        advancing.lockInterruptibly();
        try {
            if (nanos >= NEVER - now) {
                return false;
            }
            engines.removeIf(engine -> engine.crew.isTerminated());
            stepTo(now + nanos);
            return true;
        } finally {
            advancing.unlock();
        }
    }

    private void stepTo(long end) throws InterruptedException {
        try {
            settle();
            while (now < end) {
                now = Math.max(now, Math.min(nextAttention(), end));
                doWhatIsDue();
            }
        } finally {
            quiet.ringUntil(now);
        }
        settle();
    }

    private long nextAttention() {
        long next = NEVER;
        for (Engine engine : engines) {
            next = Math.min(next, Math.min(engine.backlog.timers.attention(), nextTimeLimit(engine)));
        }
        return next;
    }

    /** Empty wheels still want attention at the time of a limit that has gone, which is not worth a step. */
    private static long nextTimeLimit(Engine engine) {
        return engine.deadlines.timers.isEmpty() ? NEVER : engine.deadlines.timers.attention();
    }

    private void settle() throws InterruptedException {
        quiet.await();
        doWhatIsDue();
    }

    private void doWhatIsDue() throws InterruptedException {
        while (startWork() || fireTimeLimits()) {
            quiet.await();
        }
    }

    /** Sets the oldest pool going that has something to run, so that pools keep one order among themselves. */
    private boolean startWork() {
        for (Engine engine : engines) {
            boolean due = engine.backlog.timers.attention() <= now;
            while (engine.backlog.timers.attention() <= now) {
                engine.backlog.collectDue(now);
            }
            if ((engine.backlog.hasWork() && callWorker(engine)) || due) {
                return true;
            }
        }
        return false;
    }

    /** Any worker that is awake is blocked. Sizing would need time to see that, so room is made without it. */
    private static boolean callWorker(Engine engine) {
        if (engine.idlers.excess() >= 0) {
            engine.changeHeadcount(headcount -> headcount.setTarget(2 * headcount.workers()));
        }
        boolean spare = engine.idlers.excess() < 0 && engine.idlers.needsCall();
        if (spare) {
            engine.callWorker();
        }
        return spare;
    }

    private boolean fireTimeLimits() {
        for (Engine engine : engines) {
            if (nextTimeLimit(engine) <= now) {
                if (!engine.supervisor.wakeBy(0)) {
                    throw new IllegalStateException(
                            engine.label() + " has a time limit due, but cannot start its supervisor");
                }
                return true;
            }
        }
        return false;
    }

    @Override
    public long now() {
        return now;
    }

    @Override
    public Instant instant() {
        return wallClock.get();
    }

    @Override
    public boolean standsStill() {
        return true;
    }

    @Override
    public void parkUntil(long time) {
        parkUntil(time, () -> time);
    }

    @Override
    public void parkUntil(long time, Idler idler) {
        quiet.idle(idler);
    }

    @Override
    public void attach(Engine engine) {
        engines.add(engine);
    }

    @Override
    public void follow(Runnable body) {
        quiet.follow(body);
    }

    @Override
    public void followVirtual(Thread thread) {
        quiet.followVirtual(thread);
    }
}
