package dev.millpond.internal.worker;

import dev.millpond.internal.timer.TimerNode;
import dev.millpond.internal.timer.Timers;

/**
 * Who watches the timers. One parked worker, the <i>keeper</i>, sleeps until the next is due and runs it itself, which
 * saves a hand-off. The supervisor stands behind it, for when the keeper is away and does not come back in time.
 *
 * <p><b>Invariant.</b> While a timer is armed, the keeper's alarm is no later than {@link #collectAt}, or the
 * supervisor's is no later than that plus {@link #GRACE_NANOS}. An armer publishes its timer and then looks for the
 * keeper. A keeper leaves its post and then looks at the timers. Either may find that the supervisor has to cover.
 */
final class Timekeeping {
    /** How long a due timer may wait for a worker that is busy, before another is woken for it. */
    private static final long GRACE_NANOS = 400_000;

    private final Engine engine;
    private final Timers timers;
    private final Idlers idlers;

    Timekeeping(Engine engine, Timers timers, Idlers idlers) {
        this.engine = engine;
        this.timers = timers;
        this.idlers = idlers;
    }

    /** Returns when a worker should next call {@link #collectDue}. */
    long collectAt() {
        return engine.punctuality.collectAt(timers.attention());
    }

    /** Sees to it that someone is watching. Call it after arming a first timer, and after leaving the keeper's post. */
    void ensureWatched() {
        if (timers.isEmpty()) {
            return;
        }
        Sleeper keeper = idlers.keeper();
        if (keeper != null) {
            keeper.wakeBy(collectAt());
            return;
        }
        coverFrom(collectAt());
        if (engine.workers() == 0) {
            engine.callWorker();
        }
    }

    /**
     * Queues due timers, for a worker that may be about to start the first itself. Waking others for the rest would cost
     * more than most callbacks take, so the supervisor does that only if they are still there after the grace.
     */
    void collectDue(boolean startsFirst) {
        long now = engine.now();
        int count = engine.backlog.collectDue(now);
        engine.punctuality.collected(count, now, timers.attention() > now);
        // The same look tells the supervisor whether the callback is a long one, which calls for a new keeper.
        if (count > (startsFirst && timers.isEmpty() && !engine.backlog.hasTurns() ? 1 : 0)) {
            coverFrom(engine.punctuality.collectAt(now));
        }
        ensureWatched();
    }

    /**
     * Returns whether to call a worker just to keep time: there is none at all, or the post is empty and the next timer is
     * far enough off for a new keeper to make it punctual.
     */
    boolean wantsKeeper(long now) {
        return !timers.isEmpty()
                && idlers.keeper() == null
                && (engine.workers() == 0 || (idlers.excess() < 0 && collectAt() - now > GRACE_NANOS));
    }

    /** Returns whether timers are armed with no keeper, and no supervisor could be started to cover. */
    boolean isUnwatched() {
        return engine.supervisor.failedToStart() && idlers.keeper() == null && !timers.isEmpty();
    }

    /** Lets a keeper go that stayed only for timers which have now been cancelled. */
    void disarmed() {
        Sleeper keeper = idlers.keeper();
        if (keeper != null && keeper.staysForTimers && timers.isEmpty()) {
            keeper.wakeNow();
        } else if (engine.workers() == 0) {
            engine.supervisor.rouse();
        }
    }

    /** Returns when the supervisor steps in for a timer that wants a worker at the given time. */
    static long afterGrace(long time) {
        return TimerNode.after(time, GRACE_NANOS);
    }

    private void coverFrom(long time) {
        if (!engine.supervisor.wakeBy(afterGrace(time))) {
            // A spare worker will do instead: finding nothing to run, it parks as the keeper.
            engine.callWorker();
        }
    }
}
