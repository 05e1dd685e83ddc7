package dev.millpond;

import dev.millpond.internal.group.Node;
import dev.millpond.internal.group.Timing;
import dev.millpond.internal.timer.Trigger;
import dev.millpond.internal.worker.Engine;
import dev.millpond.internal.worker.Owner;
import dev.millpond.internal.worker.WallClock;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * When an alarm is next due. The stripe's lock guards it, except that a single plain delay can be put off without the lock, and
 * without moving the timer: when the old time comes, the bell sees the new one and waits again.
 *
 * <p><b>Invariant.</b> {@code putOffTo} is not negative only while the bell is placed for such a delay, at that time or earlier.
 * Whoever rings, disarms or replaces it first makes that negative, so a put-off either comes before that or fails.
 */
final class Bell extends Trigger {
    /** The schedule of an arming that has no period, window or calendar. */
    static final Schedule ONCE = Schedule.after(Duration.ZERO);

    static final long FIXED = -1;
    private static final VarHandle PUT_OFF_TO =
            field(MethodHandles.lookup(), AlarmSource.class, "putOffTo", long.class);

    private final AlarmSource alarm;

    /** Null while it is disarmed. */
    private volatile @Nullable Schedule schedule;

    private @Nullable Object context;
    private @Nullable Instant date;

    /** Tells a calendar's ring whether its arming still stands. */
    private volatile int armings;

    Bell(AlarmSource alarm, Node node) {
        super(node, node.engine().backlog.timers, Timing.stripeFor(node));
        this.alarm = alarm;
    }

    static boolean putOff(AlarmSource alarm, long due) {
        long seen = alarm.putOffTo;
        return seen != FIXED && seen <= due && PUT_OFF_TO.compareAndSet(alarm, seen, due);
    }

    /** Arms it for an instant if there is one, and otherwise for {@code due}. */
    void arm(Schedule plan, @Nullable Object captured, long due, @Nullable Instant time, long now) {
        boolean placed = false;
        lock();
        try {
            if (alarm.admitsArming()) {
                // It stays armed meanwhile, for those who ask without the lock.
                withdraw();
                context = captured;
                placed = aim(plan, due, time, now);
            }
        } finally {
            engine().noteChange(unlock());
        }
        if (placed) {
            engine().callForTurn();
        }
    }

    /** Goes on to a calendar's next time, or with null ends it, unless the arming has been replaced. */
    void resume(int arming, @Nullable Instant next) {
        boolean placed = false;
        lock();
        try {
            Schedule plan = schedule;
            if (armings == arming && plan != null && next != null) {
                placed = aim(plan, 0, next, engine().now());
            } else if (armings == arming) {
                clear();
            }
        } finally {
            engine().noteChange(unlock());
        }
        if (placed) {
            engine().callWorkerOrLog();
        }
    }

    boolean disarm() {
        lock();
        try {
            boolean wasArmed = isArmed();
            clear();
            return wasArmed;
        } finally {
            engine().noteChange(unlock());
        }
    }

    boolean isArmed() {
        return schedule != null;
    }

    boolean isArming(int arming) {
        return armings == arming;
    }

    private void clear() {
        withdraw();
        schedule = null;
        context = null;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Writers hold the lock.
    private void withdraw() {
        alarm.putOffTo = FIXED;
        armings++;
        alarm.forgetLatest();
        remove();
    }

    /** Returns whether a worker must be called. If this throws, the bell is disarmed. */
    private boolean aim(Schedule plan, long due, @Nullable Instant time, long now) {
        WallClock wallClock = engine().backlog.wallClock;
        long target = time == null ? due : wallClock.timeOf(time);
        long reading = time == null ? now : wallClock.getAsLong();
        date = plan.calendar == null ? null : time;
        schedule = plan;
        try {
            if (target <= reading) {
                // The periods before an arming were never due, but they set the phase.
                return ring(
                        plan,
                        now,
                        plan.periodNanos == 0 ? 0 : (reading - target) % plan.periodNanos,
                        time == null ? now : engine().now());
            }
            place(target, time != null, windowOf(plan), now);
        } catch (Throwable outOfMemory) {
            clear();
            throw outOfMemory;
        }
        // Among equal deadlines, one that was put off would lose its place in the order of arming.
        if (plan == ONCE && time == null && context == null && !engine().clock.standsStill()) {
            alarm.putOffTo = due;
        }
        return false;
    }

    @Override
    protected void comeDue(long collectedAt, long lateNanos) {
        // The wall clock was read later than that, and a period counted from the earlier reading would end early.
        long now = isByWallClock() ? engine().now() : collectedAt;
        long dueAt = isByWallClock() ? now : due();
        for (long seen = alarm.putOffTo; seen != FIXED; seen = alarm.putOffTo) {
            if (seen > dueAt) {
                place(seen, false, 0, now);
                return;
            }
            PUT_OFF_TO.compareAndSet(alarm, seen, FIXED);
        }
        // Whoever collects timers sees to it that a worker comes.
        var unused = ring(Objects.requireNonNull(schedule), dueAt, lateNanos, now);
    }

    private boolean ring(Schedule plan, long dueAt, long lateNanos, long now) {
        long period = plan.periodNanos;
        boolean spent = period == 0 && date == null;
        // Before the callback can start and ask.
        schedule = spent ? null : plan;
        boolean placed;
        try {
            placed = alarm.ring(plan, context, dueAt, period == 0 ? 1 : lateNanos / period + 1, date, armings);
        } catch (Throwable outOfMemory) {
            schedule = plan;
            throw outOfMemory;
        }
        if (spent) {
            context = null;
        } else if (period > 0) {
            place(after(now, period - lateNanos % period), false, windowOf(plan), now);
        }
        return placed;
    }

    /** A wake-up at the very end of a period would come a little late, and so merge two ticks. */
    private static long windowOf(Schedule plan) {
        return plan.periodNanos == 0 ? plan.windowNanos : Math.min(plan.windowNanos, plan.periodNanos / 2);
    }

    private Engine engine() {
        return Owner.of(this).engine();
    }
}
