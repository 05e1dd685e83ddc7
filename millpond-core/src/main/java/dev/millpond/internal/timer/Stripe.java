package dev.millpond.internal.timer;

import dev.millpond.internal.lock.Mutex;
import java.util.function.LongSupplier;

/** One wheel with its lock. */
@SuppressWarnings("serial") // Serializable only by inheritance.
final class Stripe extends Mutex {
    final Wheel wheel = new Wheel();
    final Triggers triggers;

    boolean closed;

    /** How many more timers may be accepted before asking for room again. */
    int reserved;

    long accepted;
    long cancelled;

    /** The wheel's attention as {@link Timers} last published it. */
    long published = TimerNode.NEVER;

    long publishedOpening;

    /** Whether it holds a timer. Written under the lock, and read without it. */
    volatile boolean armed;

    Stripe(Timers timers, int index, LongSupplier wallClock) {
        this.triggers = new Triggers(timers, this, index, wallClock);
    }

    int size() {
        return wheel.size() + triggers.inRosters;
    }

    /** Returns how many of its timers are tasks. */
    int tasks() {
        return wheel.size() - triggers.inWheel;
    }
}
