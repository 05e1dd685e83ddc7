package dev.millpond.waits;

import dev.millpond.internal.check.Arguments;
import dev.millpond.internal.group.Call;
import dev.millpond.internal.group.Home;
import dev.millpond.internal.group.Source;
import dev.millpond.internal.lock.Mutex;
import dev.millpond.internal.timer.TimerNode;
import dev.millpond.internal.wait.Target;
import dev.millpond.internal.wait.Waiter;
import dev.millpond.internal.worker.Discards;
import dev.millpond.internal.worker.WallClock;
import java.nio.file.WatchKey;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A watch. An arming is a {@link Wait}, which its target and its timer hold. A signalled wait stays with both until its callback
 * returns, so that arming it again in the same way, as most callbacks do, moves nothing.
 *
 * <p><b>Invariant.</b> A wait's phase changes under the group's lock, and its callback is queued in the same step. So a signal, a
 * time-out, a disarm and a close agree on which came first. A wait is linked and timed only while it is armed, each under the lock
 * that unlinks it once it is over.
 */
final class WatchSource extends Source implements Watch {
    private static final long REJOINING_NANOS = 100_000;

    private final Consumer<Wakeup> callback;

    /** The wait that is not over, if there is one. */
    private volatile @Nullable Wait current;

    WatchSource(Home home, Consumer<Wakeup> callback) {
        super(home, callback);
        this.callback = callback;
    }

    @Override
    protected String kind() {
        return "watch";
    }

    @Override
    public void arm(Waitable waitable) {
        arm(waitable, TimerNode.NEVER, false, false, 0);
    }

    @Override
    public void arm(Waitable waitable, Duration timeout) {
        long nanos = Arguments.nanos("timeout", timeout);
        long now = node.now();
        arm(waitable, TimerNode.after(now, nanos), false, nanos == 0, now);
    }

    @Override
    public void arm(Waitable waitable, Instant deadline) {
        WallClock wallClock = node.engine().backlog.wallClock;
        long time = wallClock.timeOf(Arguments.present("deadline", deadline));
        arm(waitable, time, true, time <= wallClock.getAsLong(), node.now());
    }

    private void arm(Waitable waitable, long time, boolean byWallClock, boolean once, long now) {
        Target target = Arguments.present("waitable", waitable).target;
        target.check();
        Object context = capture();
        Wait last;
        Wait wait;
        Mutex lock = lock();
        try {
            if (!admits()) {
                return;
            }
            last = current;
            wait = last != null && !once && last.canGoOn(waitable, context, time, byWallClock)
                    ? last
                    : new Wait(this, node, waitable, context, time, byWallClock, once);
            expect(1);
            if (wait != last) {
                end();
                current = wait;
            }
            wait.arm(time);
        } finally {
            lock.unlock();
        }
        if (last != null && wait != last) {
            last.unlink();
        }
        try {
            target.add(wait, once);
            if (once) {
                wait.deliver(Wait.TIMED_OUT);
            } else if (wait == last) {
                wait.isRejoining = false;
            } else {
                wait.startTimer(time, now);
            }
        } catch (Throwable failure) {
            end(wait, Wait.ARMED);
            throw failure;
        }
    }

    /** Queues a wait's callback if it is armed. */
    Waiter.Answer accept(Wait wait, Object token) {
        Mutex lock = lock();
        try {
            return acceptLocked(wait, token);
        } finally {
            lock.unlock();
        }
    }

    /** Times a wait out if its deadline is no later than the time that has come. Returns its later one, or else {@code NEVER}. */
    long timeOut(Wait wait, long time, long lateNanos) {
        Mutex lock = lock();
        try {
            if (wait.phase == Wait.ARMED && (wait.deadline > time || wait.isRejoining)) {
                return wait.deadline > time ? wait.deadline : time + lateNanos + REJOINING_NANOS;
            }
            acceptLocked(wait, wait.waitable.target.isSignalledUnannounced() ? wait : Wait.TIMED_OUT);
            wait.isTimed = false;
            return TimerNode.NEVER;
        } finally {
            lock.unlock();
        }
    }

    private Waiter.Answer acceptLocked(Wait wait, Object token) {
        if (wait.phase != Wait.ARMED) {
            return Waiter.Answer.DECLINED;
        }
        boolean placed = enqueue(new Ending(wait, token), 1);
        if (token == Wait.TIMED_OUT) {
            end();
        } else {
            wait.phase = Wait.SIGNALLED;
            expect(-1);
        }
        return placed ? Waiter.Answer.TAKEN_ASLEEP : Waiter.Answer.TAKEN;
    }

    @Override
    public boolean disarm() {
        return end(null, Wait.ARMED);
    }

    @Override
    public boolean isArmed() {
        Mutex lock = lock();
        try {
            Wait wait = current;
            return wait != null && wait.phase == Wait.ARMED;
        } finally {
            lock.unlock();
        }
    }

    @Override
    protected @Nullable Runnable shut(Discards discards) {
        Wait ended = end();
        return ended == null ? null : ended::unlink;
    }

    /** Ends and unlinks the given wait, or any, if it is in the given phase. Returns whether it was. */
    private boolean end(@Nullable Wait only, int from) {
        Wait wait;
        Mutex lock = lock();
        try {
            wait = current;
            if (wait == null || wait.phase != from || (only != null && only != wait)) {
                return false;
            }
            end();
            reviewWithGroup();
        } finally {
            lock.unlock();
        }
        wait.unlink();
        return true;
    }

    private @Nullable Wait end() {
        Wait ended = current;
        if (ended != null) {
            current = null;
            expect(ended.phase == Wait.ARMED ? -1 : 0);
            ended.phase = Wait.OVER;
        }
        return ended;
    }

    /** The callback of a wait. It unlinks the wait, which whoever queued it could not do under the lock that it held. */
    final class Ending extends Call implements Wakeup {
        private final Wait wait;
        private final Object token;

        /** Stays false if it is discarded, or its context cannot be entered. */
        private boolean reported;

        private Ending(Wait wait, Object token) {
            super(WatchSource.this, wait.context);
            this.wait = wait;
            this.token = token;
        }

        @Override
        protected boolean overlaps() {
            return false;
        }

        @Override
        protected void prepare() {
            if (token == Wait.TIMED_OUT) {
                wait.unlink();
            }
        }

        @Override
        protected void finish() {
            if (wait.phase == Wait.SIGNALLED) {
                end(wait, Wait.SIGNALLED);
            }
            if (!reported && cause() == Cause.SIGNALLED) {
                wait.waitable.target.giveBack(token);
            }
        }

        @Override
        protected void discarded() {
            prepare();
            finish();
        }

        @Override
        protected void call() {
            reported = true;
            callback.accept(this);
        }

        @Override
        public Cause cause() {
            return token == Wait.TIMED_OUT ? Cause.TIMED_OUT : token == Waiter.CLOSED ? Cause.CLOSED : Cause.SIGNALLED;
        }

        @Override
        public Watch watch() {
            return WatchSource.this;
        }

        @Override
        public Waitable waitable() {
            return wait.waitable;
        }

        @Override
        public WatchKey key() {
            if (token instanceof WatchKey key) {
                return key;
            }
            throw new IllegalStateException(
                    "Only a signalled wait for a watch service has a key, and this one is " + cause());
        }

        @Override
        public String toString() {
            return "Wakeup[" + cause() + "]";
        }
    }
}
