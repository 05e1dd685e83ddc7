package dev.millpond.waits;

import dev.millpond.internal.group.Node;
import dev.millpond.internal.group.Timing;
import dev.millpond.internal.timer.TimerNode;
import dev.millpond.internal.timer.Trigger;
import dev.millpond.internal.wait.Waiter;
import dev.millpond.internal.worker.Engine;
import org.jspecify.annotations.Nullable;

/** One arming of a watch, or a series of like ones. {@link WatchSource} has the protocol. */
final class Wait extends Waiter {
    // The phases. It goes from signalled back to armed if the watch is armed again in the same way.
    static final int ARMED = 0;
    static final int SIGNALLED = 1;
    static final int OVER = 2;

    static final Object TIMED_OUT = new Object();

    final Waitable waitable;
    final @Nullable Object context;
    private final WatchSource watch;
    private final Engine engine;
    private final @Nullable Timeout timeout;
    private final boolean byWallClock;
    private final boolean once;

    // Written under the group's lock. An enum would cost the collector's barrier for each change.
    volatile int phase;
    long deadline;

    /** Whether it is armed again and its target has yet to be asked, which comes before any time-out. */
    volatile boolean isRejoining;

    /** Whether the timer is set, for the deadline or earlier. It becomes true under the stripe's lock, and false under both. */
    volatile boolean isTimed;

    Wait(
            WatchSource watch,
            Node node,
            Waitable waitable,
            @Nullable Object context,
            long time,
            boolean byWallClock,
            boolean once) {
        this.once = once;
        this.watch = watch;
        this.engine = node.engine();
        this.waitable = waitable;
        this.context = context;
        this.byWallClock = byWallClock;
        this.timeout = !once && time != TimerNode.NEVER ? new Timeout(node) : null;
    }

    /** Returns whether this can serve for another arming, with its timer left where it is. */
    @SuppressWarnings("ReferenceEquality")
    boolean canGoOn(Waitable next, @Nullable Object nextContext, long time, boolean nextByWallClock) {
        return phase == SIGNALLED
                && !once
                && waitable == next
                && context == nextContext
                && byWallClock == nextByWallClock
                && time >= deadline
                && (time == TimerNode.NEVER ? timeout == null : isTimed);
    }

    void arm(long time) {
        deadline = time;
        isRejoining = phase == SIGNALLED;
        phase = ARMED;
    }

    void startTimer(long time, long now) {
        if (timeout != null && !hasEnded()) {
            timeout.arm(time, now);
        }
    }

    void unlink() {
        waitable.target.remove(this);
        if (timeout != null) {
            timeout.disarm();
        }
    }

    @Override
    protected Answer accept(Object token) {
        return watch.accept(this, token);
    }

    @Override
    protected void wake() {
        engine.callForTurnOrLog();
    }

    @Override
    protected boolean hasEnded() {
        return phase != ARMED;
    }

    @Override
    protected boolean mayLinger() {
        return true;
    }

    @Override
    protected Engine engine() {
        return engine;
    }

    private final class Timeout extends Trigger {
        Timeout(Node node) {
            super(node, node.engine().backlog.timers, Timing.stripeFor(node));
        }

        void arm(long time, long now) {
            lock();
            try {
                if (!hasEnded()) {
                    place(time, byWallClock, 0, now);
                    isTimed = true;
                }
            } finally {
                engine.noteChange(unlock());
            }
        }

        void disarm() {
            lock();
            try {
                remove();
            } finally {
                engine.noteChange(unlock());
            }
        }

        /** Whoever collects timers sees to it that a worker comes. */
        @Override
        protected void comeDue(long now, long lateNanos) {
            long later = watch.timeOut(Wait.this, due(), lateNanos);
            if (later != NEVER) {
                place(later, byWallClock, 0, now);
            }
        }
    }
}
