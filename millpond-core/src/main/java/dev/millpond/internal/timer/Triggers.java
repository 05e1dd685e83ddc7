package dev.millpond.internal.timer;

import static dev.millpond.internal.timer.TimerNode.NEVER;

import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One stripe's {@link Trigger}s. A plain one waits in the wheel, in order with the tasks there. One with a window waits in a
 * {@link Roster}, and so does one that goes by the wall clock, in that clock's own terms, so that a jump changes none of them.
 * Guarded by the stripe's lock.
 */
final class Triggers {
    /** How often to read the wall clock while a trigger goes by it, since nothing tells of a jump or of a machine's sleep. */
    private static final long WALL_CHECK_NANOS = 20_000_000_000L;

    final Stripe stripe;
    private final Timers timers;
    private final int index;
    private final LongSupplier wallClock;
    private @Nullable Roster windows;
    private @Nullable Roster instants;

    int inWheel;
    int inRosters;

    /** When the rosters need a look, and from when one would find something, on the monotonic clock. */
    long attention = NEVER;

    long opening = NEVER;

    Triggers(Timers timers, Stripe stripe, int index, LongSupplier wallClock) {
        this.timers = timers;
        this.stripe = stripe;
        this.index = index;
        this.wallClock = wallClock;
    }

    void add(Trigger trigger, long windowNanos, long now) {
        if (trigger.byWallClock || windowNanos > 0) {
            Roster roster = roster(trigger.byWallClock);
            roster.add(trigger, windowNanos, stripe.wheel.nextArming());
            trigger.roster = roster;
            inRosters++;
            review(now);
        } else {
            trigger.setDeadline(trigger.due);
            stripe.wheel.add(trigger, now);
            inWheel++;
        }
        trigger.isPlaced = true;
    }

    void remove(Trigger trigger) {
        if (!trigger.isPlaced) {
            return;
        }
        trigger.isPlaced = false;
        if (trigger.roster == null) {
            stripe.wheel.remove(trigger);
            inWheel--;
        } else {
            trigger.roster.remove(trigger);
            trigger.roster = null;
            inRosters--;
        }
    }

    /** Fires at most {@code budget} triggers of each roster, and returns how many. */
    int expire(long now, int budget) {
        try {
            return expire(windows, now, now, budget)
                    + (instants == null || instants.isEmpty()
                            ? 0
                            : expire(instants, wallClock.getAsLong(), now, budget));
        } finally {
            review(now);
            // A batch that the budget has cut short is finished in the same wake-up.
            attention = opening <= now ? now : attention;
        }
    }

    private int expire(@Nullable Roster roster, long time, long now, int budget) {
        int fired = 0;
        for (; roster != null && fired < budget && roster.firstOpening() <= time; fired++) {
            fire(roster.first(), now);
        }
        return fired;
    }

    /** Disarms a trigger that seems due, and has it act if it is. */
    void fire(Trigger trigger, long now) {
        remove(trigger);
        try {
            long time = trigger.byWallClock ? wallClock.getAsLong() : now;
            if (time >= trigger.due) {
                trigger.comeDue(now, time - trigger.due);
            } else {
                add(trigger, 0, now);
            }
        } catch (Throwable outOfMemory) {
            if (!trigger.isPlaced) {
                trigger.setDeadline(0);
                stripe.wheel.restore(trigger);
                inWheel++;
                trigger.isPlaced = true;
            }
            throw outOfMemory;
        }
    }

    Trigger.Change publishChange() {
        if (stripe.size() == 0) {
            boolean wasArmed = stripe.armed;
            stripe.armed = false;
            return wasArmed ? Trigger.Change.EMPTIED : Trigger.Change.NONE;
        }
        boolean sooner = !stripe.armed || Math.min(stripe.wheel.attention(), attention) < stripe.published;
        if (sooner || opening < stripe.publishedOpening) {
            timers.publish(index);
        }
        return sooner ? Trigger.Change.FIRST : Trigger.Change.NONE;
    }

    private Roster roster(boolean byWallClock) {
        if (windows == null || instants == null) {
            windows = new Roster();
            instants = new Roster();
        }
        return byWallClock ? instants : windows;
    }

    private void review(long now) {
        attention = windows == null ? NEVER : windows.firstClosing();
        opening = windows == null ? NEVER : windows.firstOpening();
        if (instants != null && instants.firstOpening() != NEVER) {
            long wall = wallClock.getAsLong();
            // Every stripe checks at the same moments.
            long untilCheck = WALL_CHECK_NANOS - now % WALL_CHECK_NANOS;
            attention = Math.min(attention, TimerNode.after(now, within(instants.firstClosing(), wall, untilCheck)));
            opening = Math.min(opening, TimerNode.after(now, within(instants.firstOpening(), wall, untilCheck)));
        }
    }

    private static long within(long time, long wall, long most) {
        return time <= wall ? 0 : time - most > wall ? most : time - wall;
    }
}
