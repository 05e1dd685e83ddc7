package dev.millpond.internal.worker;

import static dev.millpond.internal.timer.TimerNode.NEVER;

import dev.millpond.internal.timer.TimerNode;
import dev.millpond.internal.timer.Timers;

/** One worker's time on the idle list, where it may be keeping time, until it is called, finds a timer or retires. */
final class Parking {
    /** Why a worker left the idle list. */
    enum Reason {
        /** Someone called it, and it counts as searching. */
        CALLED,
        /** It has queued due timers, and must start the first. */
        TIMERS_DUE,
        RETIRED
    }

    /** Timers closer together than this come several to a wake-up, so waking early cannot make them punctual. */
    private static final long DENSE_SPACING_NANOS = 25_000;

    /** Timers closer together than this keep a worker busy enough, and are collected only once per gap. */
    private static final long FLOOD_SPACING_NANOS = 2_000;

    private static final long FLOOD_GAP_NANOS = 200_000;

    private final Engine engine;
    private final Idlers idlers;
    private final Timers timers;
    private final Sleeper sleeper;
    private long collectedAt;

    /** The mean time between the timers that were collected last. */
    private long spacing = NEVER;

    Parking(Engine engine) {
        this.engine = engine;
        this.idlers = engine.idlers;
        this.timers = engine.backlog.timers;
        this.sleeper = new Sleeper(engine.clock);
        sleeper.adopt();
    }

    /** Parks a worker that has been searching. */
    Reason park() {
        boolean keepsTime = idlers.park(sleeper);
        idlers.stopSearching();
        engine.callWorkerIfWorkWaits();
        Reason reason = await(keepsTime);
        if (keepsTime || reason == Reason.RETIRED) {
            engine.timekeeping.ensureWatched();
        }
        if (reason == Reason.RETIRED) {
            engine.workerRetired();
        }
        return reason;
    }

    private Reason await(boolean keepsTime) {
        long now = engine.now();
        long retireAt = idlers.hasSurplus() ? TimerNode.after(now, engine.settings.keepAliveNanos()) : NEVER;
        if (sleeper.staysForTimers) {
            sleeper.staysForTimers = false;
        }
        for (; ; now = engine.now()) {
            sleeper.clear();
            if (sleeper.called) {
                return Reason.CALLED;
            }
            if (engine.lifecycle.isDrained() && idlers.retire(sleeper, false)) {
                return Reason.RETIRED;
            }
            long attention = keepsTime ? timers.attention() : NEVER;
            if (attention <= now) {
                if (collectDue(now)) {
                    return idlers.unpark(sleeper) ? Reason.TIMERS_DUE : Reason.CALLED;
                }
                continue;
            }
            if (now >= retireAt || sleeper.staysForTimers) {
                retireAt = NEVER;
                // Raised before looking, so that whoever cancels the last timer either is seen or sees it.
                sleeper.staysForTimers = keepsTime;
                if (!keepsTime || timers.isEmpty()) {
                    sleeper.staysForTimers = false;
                    if (idlers.retire(sleeper, true)) {
                        return Reason.RETIRED;
                    }
                }
            }
            sleep(now, attention, retireAt);
        }
    }

    private boolean collectDue(long now) {
        int count = engine.timekeeping.collectDue(now);
        if (count > 0) {
            spacing = (now - collectedAt) / count;
            collectedAt = now;
        }
        return count > 0;
    }

    private void sleep(long now, long attention, long retireAt) {
        if (attention == NEVER) {
            sleeper.sleep(retireAt, 0);
        } else if (spacing < FLOOD_SPACING_NANOS) {
            sleeper.sleep(Math.min(Math.max(attention, collectedAt + FLOOD_GAP_NANOS), retireAt), 0);
        } else if (spacing < DENSE_SPACING_NANOS) {
            sleeper.sleep(Math.min(attention, retireAt), 0);
        } else {
            engine.earlyWake.sleep(sleeper, now, Math.min(attention, retireAt));
        }
    }
}
