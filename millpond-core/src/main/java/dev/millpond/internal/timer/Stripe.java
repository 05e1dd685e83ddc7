package dev.millpond.internal.timer;

import dev.millpond.internal.lock.Mutex;

/** One wheel with its lock. */
@SuppressWarnings("serial") // Serializable only by inheritance.
final class Stripe extends Mutex {
    final Wheel wheel = new Wheel();

    boolean closed;

    /** How many more timers may be accepted before asking for room again. */
    int reserved;

    long accepted;
    long cancelled;

    /** The wheel's attention as {@link Timers} last published it. */
    long published = TimerNode.NEVER;

    /** Whether the wheel holds a timer. Written under the lock, and read without it. */
    volatile boolean armed;
}
