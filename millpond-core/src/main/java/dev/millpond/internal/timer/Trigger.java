package dev.millpond.internal.timer;

import dev.millpond.internal.task.Host;
import org.jspecify.annotations.Nullable;

/**
 * A timer that is not a task: an alarm's or a wait's. It can be armed again and again, by the wall clock too, and with a window.
 * Its stripe's lock, from {@link #lock}, guards it.
 */
public abstract class Trigger extends TimerNode {
    /** Stands for a trigger in a {@link Roster}'s order of due times. */
    static final class Opening extends TimerNode {
        final Trigger trigger;

        Opening(Trigger trigger) {
            super(trigger.host(), trigger, false);
            this.trigger = trigger;
        }
    }

    /** What the holder of the lock has done to the stripe. */
    public enum Change {
        NONE,
        /** As {@link Timers.Arming#FIRST}. */
        FIRST,
        EMPTIED
    }

    private final Triggers home;

    long due;
    boolean byWallClock;
    boolean isPlaced;

    /** Where it waits, if not in the wheel. */
    @Nullable
    Roster roster;

    @Nullable
    Opening opening;

    protected Trigger(Host host, Timers timers, int stripe) {
        super(host, host, false);
        this.home = timers.triggers(stripe);
    }

    /** Does what is due. The trigger is not armed, and may be armed again. If this throws, it is called again. */
    protected abstract void comeDue(long now, long lateNanos);

    final void fire(long now) {
        home.fire(this, now);
    }

    /** Returns the time that it was last placed for. */
    protected final long due() {
        return due;
    }

    protected final boolean isByWallClock() {
        return byWallClock;
    }

    public final void lock() {
        home.stripe.lock();
    }

    protected final Change unlock() {
        try {
            return home.publishChange();
        } finally {
            home.stripe.unlock();
        }
    }

    /** Arms the trigger, which must not be armed, to come due between {@code time} and {@code windowNanos} later. */
    protected final void place(long time, boolean wallClock, long windowNanos, long now) {
        due = time;
        byWallClock = wallClock;
        home.add(this, windowNanos, now);
    }

    /** Disarms the trigger if it is armed. */
    protected final void remove() {
        home.remove(this);
    }
}
