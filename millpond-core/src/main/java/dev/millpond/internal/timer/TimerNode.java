package dev.millpond.internal.timer;

import dev.millpond.internal.task.Host;
import dev.millpond.internal.task.Task;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * A task that a {@link Wheel} can hold. That takes 16 more bytes and no reference, so moving a timer that has reached the old generation
 * gives the collector nothing to track.
 */
public abstract class TimerNode extends Task {
    /** The deadline that never comes. */
    public static final long NEVER = Long.MAX_VALUE;

    private static final int STRIPE_BITS = 5;
    private static final int INDEX_BITS = 28;

    /** How many stripes a node can tell apart. */
    public static final int MAX_STRIPES = 1 << STRIPE_BITS;

    /** How many nodes one wheel can hold. */
    public static final int MAX_ARMED = 1 << INDEX_BITS;

    /** The tier of a node that is in no wheel. */
    static final int UNARMED = 0;

    private static final VarHandle DEADLINE = field(MethodHandles.lookup(), TimerNode.class, "deadline", long.class);

    /** Others may read it while a periodic run sets it, hence the handle. The wheel reads it under its lock. */
    long deadline;

    /** The arming order in the high bits, and in the low bits the stripe, which never changes once it is set. */
    private int ticket;

    /** Which tier of the wheel holds the node, and at what index of its list. Guarded by the stripe's lock. */
    private int place;

    protected TimerNode(Host host, Object task, boolean isCallable) {
        super(host, task, isCallable);
    }

    /** Returns {@code time + delay}, or {@link #NEVER} if that overflows. The delay may not be negative. */
    public static long after(long time, long delay) {
        long sum = time + delay;
        return sum < time ? NEVER : sum;
    }

    /** Returns when the node is due. */
    public final long deadline() {
        return (long) DEADLINE.getOpaque(this);
    }

    /** Returns the soonest that the node can start, which is not its deadline if that is a time-out. */
    public long startsAt() {
        return deadline();
    }

    /** Sets when the node is due. It must not be armed. */
    public final void setDeadline(long deadline) {
        DEADLINE.setOpaque(this, deadline);
    }

    /** Ties the node to the stripe that {@code hash} picks, before its first arming. */
    public final void setStripe(int hash) {
        ticket = hash & (MAX_STRIPES - 1);
    }

    /** Orders by deadline, and equal deadlines by arming, as long as they were armed within 2^26 armings. */
    public final int compareDue(TimerNode other) {
        if (deadline != other.deadline) {
            return Long.compare(deadline, other.deadline);
        }
        // Huge delays all tie, however far apart they were armed, and a difference that wraps is not a total order.
        return deadline == NEVER ? Integer.compare(ticket, other.ticket) : ticket - other.ticket;
    }

    final int stripe() {
        return ticket & (MAX_STRIPES - 1);
    }

    final void setArmingOrder(int order) {
        ticket = order << STRIPE_BITS | stripe();
    }

    final int tier() {
        return place >>> INDEX_BITS;
    }

    final int index() {
        return place & (MAX_ARMED - 1);
    }

    final void setPlace(int tier, int index) {
        place = tier << INDEX_BITS | index;
    }
}
