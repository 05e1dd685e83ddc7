package dev.millpond.internal.group;

import java.util.concurrent.RejectedExecutionException;

/** Why a submission was turned away, and the counts at that moment. The message is made only if it is thrown. */
public final class Refusal {
    enum Cause {
        SHUT_DOWN,
        CAPACITY,
        /** It has no room, and the caller is among those who would have to make some. */
        OWN_CALLBACK,
        POOL_FULL
    }

    final Cause cause;

    /** The node whose rule or state it is. */
    final Node at;

    private final Node target;
    private final int pending;
    private final int running;
    private final int scheduled;

    Refusal(Cause cause, Node at, Node target) {
        this.cause = cause;
        this.at = at;
        this.target = target;
        this.pending = at.queued + at.due;
        this.running = at.running;
        this.scheduled = at.armed;
    }

    public RejectedExecutionException toException() {
        String counts = pending + " pending, " + running + " running and " + scheduled + " scheduled tasks";
        String full = at.label() + " is full: it has " + counts + ", and a capacity of " + at.capacity + ". ";
        String reason = switch (cause) {
            case SHUT_DOWN -> at.label() + " is shut down" + (at.isRoot() ? "" : ", with " + counts);
            case CAPACITY -> full + "Use put or offer to wait for room.";
            case OWN_CALLBACK -> full + "This callback could wait for room for ever; use offer.";
            case POOL_FULL -> at.engine().fullness();
        };
        boolean own = at == target && (cause != Cause.POOL_FULL || at.isRoot());
        return new RejectedExecutionException(own ? reason : target.label() + " refused a task. " + reason);
    }
}
