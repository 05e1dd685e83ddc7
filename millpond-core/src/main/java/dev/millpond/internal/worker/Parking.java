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
        /** It was the keeper, and the timers need attention. */
        TIMERS_DUE,
        RETIRED
    }

    private final Engine engine;
    private final Idlers idlers;
    private final Headcount headcount;
    private final Timers timers;
    private final Sleeper sleeper;
    private boolean listed;
    private boolean keepsTime;

    Parking(Engine engine) {
        this.engine = engine;
        this.idlers = engine.idlers;
        this.headcount = engine.headcount;
        this.timers = engine.backlog.timers;
        this.sleeper = new Sleeper(engine.clock);
        sleeper.adopt();
    }

    /**
     * Parks a worker that has been searching. If this throws it can be called again. Afterwards the keeper's post may be
     * empty, so the worker must see that the timers are watched.
     */
    Reason park() {
        if (!listed) {
            keepsTime = idlers.park(sleeper);
            listed = true;
            idlers.stopSearching();
        }
        engine.callWorkerIfWorkWaits();
        Reason reason = await();
        listed = false;
        if (sleeper.staysForTimers) {
            sleeper.staysForTimers = false;
        }
        return reason;
    }

    private Reason await() {
        long now = engine.now();
        long retireAt = TimerNode.after(now, engine.settings.keepAliveNanos());
        while (true) {
            sleeper.clear();
            if (sleeper.called) {
                return Reason.CALLED;
            }
            if (retireIfUnwanted()) {
                return Reason.RETIRED;
            }
            long attention = keepsTime ? engine.timekeeping.collectAt() : NEVER;
            if (attention <= now) {
                return idlers.unpark(sleeper) ? Reason.TIMERS_DUE : Reason.CALLED;
            }
            if (now >= retireAt && tryToRetire()) {
                return Reason.RETIRED;
            }
            long wakeAt = now < retireAt && headcount.hasSurplus() ? retireAt : NEVER;
            // A keeper with no timer yet sleeps punctually too, since arming one only moves its alarm.
            now = keepsTime
                    ? engine.punctuality.sleep(sleeper, now, Math.min(attention, wakeAt))
                    : sleeper.sleep(wakeAt, 0);
        }
    }

    /** Retires the worker at once if the pool has ended, or its maximum has been lowered. */
    private boolean retireIfUnwanted() {
        if (engine.lifecycle.isDrained()) {
            return idlers.retire(sleeper, limits -> 0);
        }
        return headcount.workers() > headcount.limits().max() && idlers.retire(sleeper, Limits::max);
    }

    private boolean tryToRetire() {
        // Raised before looking, so that whoever cancels the last timer either is seen or sees it.
        sleeper.staysForTimers = keepsTime && headcount.hasSurplus();
        if (keepsTime && !timers.isEmpty()) {
            return false;
        }
        sleeper.staysForTimers = false;
        return idlers.retire(sleeper, Limits::min);
    }
}
