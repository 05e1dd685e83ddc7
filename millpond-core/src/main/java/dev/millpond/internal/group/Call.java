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

    /** Whether one of those runs has started. The rest then take turns, or an alarm that falls behind would starve every other. */
    boolean hasRun;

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

    /** Calls the user's code. */
    protected abstract void call();

    /** A callback that goes on to the next operation cannot help racing with a close, so being refused then is no failure. */
    @Override
    public final void run() {
        try {
            call();
        } catch (RuntimeException failure) {
            if (!(failure instanceof ClosedRefusal refusal && refusal.isExpectedBy(source))) {
                throw failure;
            }
        }
    }

    /** Is called on that thread afterwards, before a drain can return. */
    protected void finish() {}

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
