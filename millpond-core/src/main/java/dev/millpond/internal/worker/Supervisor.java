package dev.millpond.internal.worker;

import static dev.millpond.internal.timer.TimerNode.NEVER;

import dev.millpond.internal.timer.TimerNode;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The one internal thread. It sizes the pool, carries out time limits, queues due timers that no worker has seen, and tries again after a failed
 * hire. It runs no task, starts on first need, and ends when the pool has no worker and nothing to do.
 */
public final class Supervisor {
    private final Engine engine;
    private volatile @Nullable Sleeper onDuty;
    private final ReentrantLock starting = new ReentrantLock();
    private volatile boolean lastStartFailed;
    private final Set<Object> held = ConcurrentHashMap.newKeySet();

    Supervisor(Engine engine) {
        this.engine = engine;
    }

    /** Has the supervisor look round no later than the given time. Returns false if its thread cannot be started. */
    boolean wakeBy(long time) {
        Sleeper sleeper = onDuty;
        if (sleeper == null) {
            return time == NEVER || start(time);
        }
        sleeper.wakeBy(time);
        return true;
    }

    void ensureStarted() {
        if (onDuty == null) {
            start(NEVER);
        }
    }

    /** Keeps work that no worker's queue holds from being collected, and the JVM from exiting on it, until {@link #letGo}. */
    public void hold(Object work) {
        held.add(work);
        ensureStarted();
    }

    public void letGo(Object work) {
        held.remove(work);
        Sleeper sleeper = onDuty;
        if (sleeper != null && engine.workers() == 0) {
            sleeper.wakeBy(TimerNode.after(engine.now(), engine.settings.keepAliveNanos()));
        }
    }

    boolean failedToStart() {
        return lastStartFailed;
    }

    /** Has the supervisor, if there is one, check whether it is still needed. */
    void rouse() {
        Sleeper sleeper = onDuty;
        if (sleeper != null) {
            sleeper.wakeNow();
        }
    }

    private boolean start(long time) {
        Throwable toReport = null;
        starting.lock();
        try {
            if (onDuty != null) {
                return wakeBy(time);
            }
            Sleeper sleeper = new Sleeper(engine.clock);
            if (engine.crew.start(engine.settings.threads()::supervisor, () -> supervise(sleeper))) {
                onDuty = sleeper;
            }
            lastStartFailed = false;
            return true;
        } catch (Throwable failure) {
            toReport = lastStartFailed ? null : failure;
            lastStartFailed = true;
            engine.idlers.change(Headcount.STOP_SIZING);
            return false;
        } finally {
            starting.unlock();
            if (toReport != null) {
                engine.hiring.report(
                        "could not start its supervisor, so it cannot grow and timers may be late", toReport);
            }
        }
    }

    private void supervise(Sleeper sleeper) {
        // Whoever started this thread holds the lock until it is on duty.
        starting.lock();
        try {
            sleeper.adopt();
        } finally {
            starting.unlock();
        }
        try {
            while (lookRound(sleeper)) {}
        } finally {
            engine.idlers.change(Headcount.STOP_SIZING);
            onDuty = null;
            // A request made just now went to this thread's alarm, so a successor has to take it up.
            if ((isNeeded() || engine.hiring.retryAt() != NEVER) && !start(0)) {
                engine.hiring.resumeIfDue(NEVER);
            }
        }
    }

    private boolean lookRound(Sleeper sleeper) {
        sleeper.clear();
        Backlog backlog = engine.backlog;
        engine.deadlines.expire(engine.now());
        long checkAt = engine.hiring.checkArrivals(engine.now());
        if (engine.workers() == 0) {
            // No worker is there to skip cancelled tasks, and they must not hold up a shutdown.
            backlog.sweep();
        }
        boolean needed = isNeeded();
        long now = engine.now();
        engine.hiring.resumeIfDue(needed ? now : NEVER);
        boolean daemon = engine.settings.threads().isDaemon();
        if (!needed || Thread.currentThread().isDaemon() != daemon) {
            return false;
        }

        boolean collected = coverTime() <= now && backlog.collectDue(now) > 0;
        long readyUntil = backlog.ready.isEmpty() ? NEVER : Timekeeping.afterGrace(backlog.readySince);

        long sampleAt = engine.sizing.sampleIfDue(now);
        if (collected || readyUntil <= now || engine.timekeeping.wantsKeeper(now) || backlog.hasSubmissions()) {
            engine.callWorker();
            readyUntil = NEVER;
        }
        long hiringAt = Math.min(checkAt, engine.hiring.retryAt());
        long timersAt = Math.min(Math.min(coverTime(), readyUntil), engine.deadlines.timers.attention());
        // It outstays the last hold or time limit, so that one thread can serve many that come in a row.
        long leaveAt = engine.workers() == 0 && held.isEmpty()
                ? TimerNode.after(now, engine.settings.keepAliveNanos())
                : NEVER;
        sleeper.sleep(Math.min(Math.min(timersAt, leaveAt), Math.min(sampleAt, hiringAt)), 0);
        return true;
    }

    private long coverTime() {
        return Timekeeping.afterGrace(engine.timekeeping.collectAt());
    }

    private boolean isNeeded() {
        return engine.workers() > 0
                || !engine.backlog.isEmpty()
                || !engine.deadlines.timers.isEmpty()
                || !held.isEmpty();
    }
}
