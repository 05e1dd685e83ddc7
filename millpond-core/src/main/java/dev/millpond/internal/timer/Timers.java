package dev.millpond.internal.timer;

import static dev.millpond.internal.timer.TimerNode.NEVER;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/**
 * A pool's timers: several wheels, each under its own lock, so that threads arm and cancel without meeting.
 *
 * <p><b>Invariant.</b> Under its stripe's lock a timer is armed, or removed, or passed on as due, so exactly one of
 * cancelling, closing and expiring gets it. {@link #attention} and {@link #isEmpty} are volatile reads that take no lock,
 * and they show a due timer as gone only after it has been passed on.
 */
public final class Timers {
    /** What an arming asks for. */
    public enum Claim {
        /** The timer is counted as accepted, and needs room. */
        NEW,
        /** It was accepted before. */
        REPEAT,
        /** It is accepted and refused elsewhere, so not even {@link #close} stops it. */
        EXEMPT
    }

    /** How an arming ended. */
    public enum Arming {
        ARMED,
        /** Armed, and it is its stripe's only timer or has moved {@link #attention}: whoever keeps time must be told. */
        FIRST,
        CLOSED,
        FULL
    }

    /** How a cancel ended. */
    public enum Cancel {
        NOT_ARMED,
        REMOVED,
        /** Removed, and its stripe is now empty. */
        REMOVED_LAST
    }

    /** How many timers one hold of a lock may move: some microseconds' worth. */
    private static final int STEP = 512;

    private final Stripe[] stripes;
    private final int batch;
    private final IntPredicate reserve;

    /** Each stripe's attention, and then when each one's first window opens. These change seldom and are read often, so they are kept apart from the locks. */
    private final AtomicLongArray attentions;

    /** Makes timers none of which goes by the wall clock. */
    public Timers(int stripeCount, int batch, IntPredicate reserve) {
        this(stripeCount, batch, reserve, () -> 0);
    }

    /** Makes a power of two of stripes, each of which asks {@code reserve} for room for {@code batch} timers at once. */
    public Timers(int stripeCount, int batch, IntPredicate reserve, LongSupplier wallClock) {
        this.batch = batch;
        this.reserve = reserve;
        this.stripes = new Stripe[stripeCount];
        this.attentions = new AtomicLongArray(2 * stripeCount);
        for (int index = 0; index < stripeCount; index++) {
            stripes[index] = new Stripe(this, index, wallClock);
            publish(index);
        }
    }

    Triggers triggers(int hash) {
        return stripes[hash & (stripes.length - 1)].triggers;
    }

    /** Arms a node. One that has ended counts as armed and then cancelled, since its canceller may have come and gone. */
    public Arming arm(TimerNode node, long now, Claim claim) {
        boolean isNew = claim == Claim.NEW;
        int index = node.stripe() & (stripes.length - 1);
        Stripe stripe = stripes[index];
        stripe.lock();
        try {
            if (stripe.closed && claim != Claim.EXEMPT) {
                return Arming.CLOSED;
            }
            if (!isNew && node.isDone()) {
                return Arming.ARMED;
            }
            if (isNew && stripe.reserved == 0) {
                if (!reserve.test(batch)) {
                    return Arming.FULL;
                }
                stripe.reserved = batch;
            }
            stripe.wheel.add(node, now);
            if (isNew) {
                stripe.reserved--;
                stripe.accepted++;
            }
            if (stripe.wheel.attention() < stripe.published) {
                publish(index);
            } else if (stripe.armed) {
                return Arming.ARMED;
            } else {
                stripe.armed = true;
            }
            return Arming.FIRST;
        } finally {
            stripe.unlock();
        }
    }

    /** Disarms a node that has been cancelled. If it was armed, it is counted here, where that needs no atomic step. */
    public Cancel cancel(TimerNode node, boolean count) {
        int index = node.stripe() & (stripes.length - 1);
        Stripe stripe = stripes[index];
        stripe.lock();
        try {
            if (!stripe.wheel.remove(node)) {
                return Cancel.NOT_ARMED;
            }
            stripe.cancelled += count ? 1 : 0;
            if (stripe.size() > 0) {
                return Cancel.REMOVED;
            }
            stripe.armed = false;
            return Cancel.REMOVED_LAST;
        } finally {
            stripe.unlock();
        }
    }

    /** Takes one bounded step on each wheel that needs attention, and returns how many due timers it passed on. */
    public int expire(long now, Consumer<TimerNode> due) {
        int expired = 0;
        for (int index = 0; index < stripes.length; index++) {
            if (attentions.get(index) <= now || attentions.get(stripes.length + index) <= now) {
                Stripe stripe = stripes[index];
                stripe.lockInTurn();
                try {
                    expired += stripe.wheel.expire(now, STEP, due);
                    expired += stripe.triggers.expire(now, STEP);
                } finally {
                    publish(index);
                    stripe.unlock();
                }
            }
        }
        return expired;
    }

    /** Arms again, in their old order, the due timers that {@code passedOn} gives back. There must be a single stripe. */
    public void takeBack(Consumer<Consumer<TimerNode>> passedOn) {
        Stripe stripe = stripes[0];
        stripe.lock();
        try {
            if (!stripe.closed) {
                passedOn.accept(stripe.wheel::restore);
            }
        } finally {
            publish(0);
            stripe.unlock();
        }
    }

    /** Does something while no timer is armed, passed on or taken back. */
    public void whileLocked(Runnable action) {
        for (Stripe stripe : stripes) {
            stripe.lock();
        }
        try {
            action.run();
        } finally {
            for (Stripe stripe : stripes) {
                stripe.unlock();
            }
        }
    }

    /** Refuses every later arming, and disarms and returns the timers that match. */
    public List<TimerNode> close(Predicate<TimerNode> matches) {
        List<TimerNode> removed = new ArrayList<>();
        for (int index = 0; index < stripes.length; index++) {
            Stripe stripe = stripes[index];
            int start = removed.size();
            stripe.lock();
            try {
                stripe.closed = true;
                stripe.wheel.forEach(node -> {
                    if (matches.test(node)) {
                        removed.add(node);
                    }
                });
                removed.subList(start, removed.size()).forEach(stripe.wheel::remove);
                publish(index);
            } finally {
                stripe.unlock();
            }
        }
        return removed;
    }

    /** Returns when {@link #expire} must next be called, or {@link TimerNode#NEVER}. */
    public long attention() {
        long first = NEVER;
        for (int index = 0; index < stripes.length; index++) {
            first = Math.min(first, attentions.get(index));
        }
        return first;
    }

    /** Returns whether no timer is armed. */
    public boolean isEmpty() {
        for (Stripe stripe : stripes) {
            if (stripe.armed) {
                return false;
            }
        }
        return true;
    }

    /** Returns how many tasks are armed. It takes no lock, so it is exact only at rest. */
    public long size() {
        long size = 0;
        for (Stripe stripe : stripes) {
            size += stripe.armed ? stripe.tasks() : 0;
        }
        return size;
    }

    /** Returns how many timers have been accepted, less those that are armed or were cancelled. Each stripe's share is exact. */
    public long released() {
        long released = 0;
        for (Stripe stripe : stripes) {
            stripe.lock();
            try {
                released += stripe.accepted - stripe.cancelled - stripe.tasks();
            } finally {
                stripe.unlock();
            }
        }
        return released;
    }

    /** Returns how many timers have ever been accepted. It takes no lock, so it is exact only at rest. */
    public long accepted() {
        long accepted = 0;
        for (Stripe stripe : stripes) {
            accepted += stripe.accepted;
        }
        return accepted;
    }

    /** Returns how many timers {@link #cancel} has counted. It takes no lock, so it is exact only at rest. */
    public long cancelled() {
        long cancelled = 0;
        for (Stripe stripe : stripes) {
            cancelled += stripe.cancelled;
        }
        return cancelled;
    }

    /** Shows a wheel's state to readers without the lock. */
    void publish(int index) {
        Stripe stripe = stripes[index];
        stripe.published = Math.min(stripe.wheel.attention(), stripe.triggers.attention);
        if (stripe.publishedOpening != stripe.triggers.opening) {
            stripe.publishedOpening = stripe.triggers.opening;
            attentions.set(stripes.length + index, stripe.publishedOpening);
        }
        // In this order, a keeper that finds no attention wanted also finds that the last timer has gone.
        stripe.armed = stripe.size() > 0;
        attentions.set(index, stripe.published);
    }
}
