package dev.millpond.internal.worker;

import dev.millpond.internal.task.Scene;
import dev.millpond.internal.timer.TimerNode;
import dev.millpond.internal.timer.Timers;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;

/** Time limits. They have wheels of their own, which only the supervisor watches, so they need no worker and outlast a shutdown. */
public final class Deadlines {
    /** One time limit. It is armed at most once, and either passes or is disarmed. */
    public static final class Deadline extends TimerNode {
        /** Makes a deadline whose action runs no user code. */
        public Deadline(Engine engine, Runnable action) {
            super(engine, action, false);
            setStripe(Backlog.threadHash());
            setDeadline(NEVER);
        }

        @Override
        protected boolean reportsFailure() {
            return true;
        }

        @Override
        protected void report(Object action, Throwable failure) {
            Log.trouble(Owner.of(this), "could not carry out a time limit", failure);
        }
    }

    private final Engine engine;
    private final Scene scene = new Scene();
    final Timers timers;

    Deadlines(Engine engine, int stripes) {
        this.engine = engine;
        this.timers = new Timers(stripes, 1, count -> true);
    }

    /** Arms a deadline, unless it has been disarmed already. */
    public void arm(Deadline deadline, long now, long time) {
        deadline.setDeadline(time);
        if (timers.arm(deadline, now, Timers.Claim.EXEMPT) == Timers.Arming.FIRST) {
            engine.supervisor.wakeBy(timers.attention());
        }
    }

    public void disarm(Deadline deadline) {
        if (deadline.discard() && timers.cancel(deadline, false) == Timers.Cancel.REMOVED_LAST) {
            engine.lifecycle.releaseIfDrained();
        }
    }

    /** Carries out the limits that have passed, a bounded number per call. Their actions take locks, so they run outside the stripes'. */
    void expire(long now) {
        if (timers.attention() <= now) {
            Queue<TimerNode> passed = new ArrayDeque<>();
            Consumer<TimerNode> collect = passed::add;
            try {
                timers.expire(now, collect);
            } finally {
                for (TimerNode deadline = passed.poll(); deadline != null; deadline = passed.poll()) {
                    deadline.execute(0, scene);
                }
            }
        }
    }
}
