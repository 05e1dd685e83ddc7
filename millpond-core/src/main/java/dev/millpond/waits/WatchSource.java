package dev.millpond.waits;

import dev.millpond.internal.check.Arguments;
import dev.millpond.internal.group.Call;
import dev.millpond.internal.group.Home;
import dev.millpond.internal.group.Node;
import dev.millpond.internal.group.Source;
import dev.millpond.internal.group.Timing;
import dev.millpond.internal.lock.Mutex;
import dev.millpond.internal.timer.TimerNode;
import dev.millpond.internal.timer.Trigger;
import dev.millpond.internal.wait.Target;
import dev.millpond.internal.wait.Waiter;
import dev.millpond.internal.worker.Engine;
import dev.millpond.internal.worker.WallClock;
import java.nio.file.WatchKey;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A watch. Each arming is a {@link Wait}, which its target and its timer hold.
 *
 * <p><b>Invariant.</b> A wait ends by ceasing to be {@code current}, under the group's lock, and its callback is queued in the same
 * step. So a signal, a time-out, a disarm and a close agree on which came first. A wait is linked and timed only while it has not
 * ended, each under the lock that unlinks it afterwards.
 */
final class WatchSource extends Source implements Watch {
    private static final Object TIMED_OUT = new Object();

    private final Consumer<Wakeup> callback;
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
        Wait wait = new Wait(waitable, capture(), !once && time != TimerNode.NEVER);
        Wait replaced;
        Mutex lock = lock();
        try {
            if (!admits()) {
                return;
            }
            replaced = current;
            if (replaced == null) {
                expect(1);
            }
            current = wait;
        } finally {
            lock.unlock();
        }
        if (replaced != null) {
            replaced.unlink();
        }
        try {
            target.add(wait, once);
            if (once && wait.accept(TIMED_OUT)) {
                wait.wake();
            } else if (wait.timeout != null && !wait.hasEnded()) {
                wait.timeout.arm(time, byWallClock, now);
            }
        } catch (Throwable failure) {
            disarm(wait);
            throw failure;
        }
    }

    @Override
    public boolean disarm() {
        return disarm(null);
    }

    /** Ends the current wait, if it is the given one or none is given. */
    private boolean disarm(@Nullable Wait only) {
        Wait ended;
        Mutex lock = lock();
        try {
            ended = only == null || only == current ? end() : null;
            reviewWithGroup();
        } finally {
            lock.unlock();
        }
        if (ended != null) {
            ended.unlink();
        }
        return ended != null;
    }

    @Override
    public boolean isArmed() {
        return current != null;
    }

    @Override
    protected @Nullable Runnable shut() {
        Wait ended = end();
        return ended == null ? null : ended::unlink;
    }

    private @Nullable Wait end() {
        Wait ended = current;
        if (ended != null) {
            current = null;
            expect(-1);
        }
        return ended;
    }

    private final class Wait extends Waiter {
        final Waitable waitable;
        final @Nullable Object context;
        final @Nullable Timeout timeout;

        /** Belongs to the thread whose signal was accepted. */
        private boolean needsWorker;

        Wait(Waitable waitable, @Nullable Object context, boolean timed) {
            this.waitable = waitable;
            this.context = context;
            this.timeout = timed ? new Timeout(this, node) : null;
        }

        @Override
        protected boolean accept(Object token) {
            Mutex lock = lock();
            try {
                if (hasEnded()) {
                    return false;
                }
                needsWorker = enqueue(new Ending(this, token), 1);
                end();
                return true;
            } finally {
                lock.unlock();
            }
        }

        @Override
        protected void wake() {
            if (needsWorker) {
                engine().callForTurnOrLog();
            }
        }

        @Override
        protected boolean hasEnded() {
            return current != this;
        }

        @Override
        protected Engine engine() {
            return node.engine();
        }

        void unlink() {
            waitable.target.remove(this);
            cancelTimeout();
        }

        void cancelTimeout() {
            if (timeout != null) {
                timeout.disarm();
            }
        }
    }

    private static final class Timeout extends Trigger {
        private final Wait wait;

        Timeout(Wait wait, Node node) {
            super(node, node.engine().backlog.timers, Timing.stripeFor(node));
            this.wait = wait;
        }

        void arm(long time, boolean byWallClock, long now) {
            lock();
            try {
                if (!wait.hasEnded()) {
                    place(time, byWallClock, 0, now);
                }
            } finally {
                wait.engine().noteChange(unlock());
            }
        }

        void disarm() {
            lock();
            try {
                remove();
            } finally {
                wait.engine().noteChange(unlock());
            }
        }

        /** Whoever collects timers sees to it that a worker comes. */
        @Override
        protected void comeDue(long now, long lateNanos) {
            wait.accept(TIMED_OUT);
        }
    }

    /** The callback of a wait that has ended. It unlinks the wait, which whoever ended it could not do under the lock that it held. */
    final class Ending extends Call implements Wakeup {
        private final Wait wait;
        private final Object token;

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
            if (token == TIMED_OUT) {
                wait.waitable.target.remove(wait);
            } else {
                wait.cancelTimeout();
            }
        }

        @Override
        protected void discarded() {
            prepare();
            if (cause() == Cause.SIGNALLED) {
                wait.waitable.target.giveBack(token);
            }
        }

        @Override
        public void run() {
            callback.accept(this);
        }

        @Override
        public Cause cause() {
            return token == TIMED_OUT ? Cause.TIMED_OUT : token == Waiter.CLOSED ? Cause.CLOSED : Cause.SIGNALLED;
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
