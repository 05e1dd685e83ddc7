package dev.millpond.internal.group;

import dev.millpond.internal.queue.Chain;
import org.jspecify.annotations.Nullable;

/** A callback of a {@link Source}, from when it is queued. The lock of the source's group guards it until it is claimed. */
public abstract class Call extends Chain.Link<Call> implements Runnable {
    /** The due time of a call that is not a timer's. */
    protected static final long UNTIMED = -1;

    public final Source source;

    /** What {@link Source#capture} returned. */
    public final @Nullable Object context;

    /** How many runs it stands for. Repeating one call is what spares a work item any allocation. */
    long pending;

    @Nullable
    Call behind;

    protected Call(Source source, @Nullable Object context) {
        this.source = source;
        this.context = context;
    }

    /** Returns when it was due, which orders it among its group's timers. */
    protected long dueAt() {
        return UNTIMED;
    }

    /** Returns whether it may start while another callback of its source runs. */
    protected boolean overlaps() {
        return true;
    }

    /** Is called on the thread that is about to run it, even if its context then cannot be entered. */
    protected void prepare() {}

    /** Is called, with no lock held, once it has been discarded. It must not throw. */
    protected void discarded() {}

    /** Returns what reports show it as. */
    public Object given() {
        return source;
    }

    protected final boolean isPending() {
        return pending > 0;
    }
}
