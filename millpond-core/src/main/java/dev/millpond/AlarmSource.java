package dev.millpond;

import static dev.millpond.internal.timer.TimerNode.after;

import dev.millpond.internal.check.Arguments;
import dev.millpond.internal.group.Call;
import dev.millpond.internal.group.Home;
import dev.millpond.internal.group.Source;
import dev.millpond.internal.lock.Mutex;
import dev.millpond.internal.worker.Clock;
import dev.millpond.internal.worker.Discards;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An alarm. Its {@link Bell} decides when it is due, under the lock of a stripe of timers, and queues a {@link Ring} under the group's.
 *
 * <p><b>Invariant.</b> A close marks the alarm and then disarms the bell under the stripe's lock, under which an arming looks for
 * the mark. So a closed alarm is left disarmed, and what rings in between is not queued.
 */
final class AlarmSource extends Source implements Alarm {
    private static final int MOST_COUNTED_DATES = 10_000;

    private final Runnable callback;
    private final Clock clock;
    private final Bell bell;

    /** The bell's, but kept here, so that putting off one of many alarms misses the cache once and not twice. */
    volatile long putOffTo = Bell.FIXED;

    /** The ring that later ticks of the same arming merge into while it is pending. The stripe's lock guards the field. */
    private @Nullable Ring latest;

    AlarmSource(Home home, Runnable callback) {
        super(home, callback);
        this.callback = callback;
        this.clock = node.engine().clock;
        this.bell = new Bell(this, node);
    }

    @Override
    protected String kind() {
        return "alarm";
    }

    @Override
    public void arm(Duration delay) {
        long nanos = Arguments.nanos("delay", delay);
        Object context = capture();
        long now = clock.now();
        long due = after(now, nanos);
        if (context != null || nanos == 0 || isClosed() || !Bell.putOff(this, due)) {
            bell.arm(Bell.ONCE, context, due, null, now);
        }
    }

    @Override
    public void arm(Instant time) {
        Arguments.present("time", time);
        bell.arm(Bell.ONCE, capture(), 0, time, clock.now());
    }

    @Override
    public void arm(Schedule schedule) {
        Instant time = Arguments.present("schedule", schedule).time;
        if (schedule.calendar != null) {
            time = schedule.firstAfter(clock.instant()).orElse(null);
            if (time == null) {
                if (admits()) {
                    disarm();
                }
                return;
            }
        }
        Object context = capture();
        long now = clock.now();
        bell.arm(schedule, context, after(now, schedule.delayNanos), time, now);
    }

    @Override
    public boolean disarm() {
        boolean wasOpen = !isClosed();
        return bell.disarm() && wasOpen;
    }

    @Override
    public boolean isArmed() {
        return bell.isArmed() && !isClosed();
    }

    @Override
    protected Runnable shut(Discards discards) {
        return bell::disarm;
    }

    boolean admitsArming() {
        return admits();
    }

    /** Keeps the ticks of a later arming out of an earlier one's ring. The caller holds the stripe's lock. */
    void forgetLatest() {
        latest = null;
    }

    /** Queues the callback for some ticks, and returns whether a worker must be called. The caller holds the stripe's lock. */
    boolean ring(
            Schedule schedule, @Nullable Object context, long dueAt, long ticks, @Nullable Instant date, int arming) {
        Mutex lock = lock();
        try {
            if (isClosed()) {
                return false;
            }
            if (latest != null && latest.merge(ticks)) {
                return false;
            }
            Ring ring = new Ring(schedule, context, dueAt, date, arming);
            ring.missed = schedule.overlaps ? 0 : ticks - 1;
            boolean placed = enqueue(ring, schedule.overlaps ? ticks : 1);
            latest = schedule.periodNanos == 0 ? null : ring;
            return placed;
        } finally {
            lock.unlock();
        }
    }

    /** One run of the callback, or if runs may overlap, several. */
    final class Ring extends Call {
        private final Schedule schedule;
        private final long dueAt;

        /** The calendar's time that it is for. */
        private final @Nullable Instant date;

        private final int arming;
        long missed;

        Ring(Schedule schedule, @Nullable Object context, long dueAt, @Nullable Instant date, int arming) {
            super(AlarmSource.this, context);
            this.schedule = schedule;
            this.dueAt = dueAt;
            this.date = date;
            this.arming = arming;
        }

        /** Takes on more ticks if it has not started. That adds to a call that is queued, and so needs no worker. */
        boolean merge(long ticks) {
            if (!isPending()) {
                return false;
            }
            if (schedule.overlaps) {
                enqueue(this, ticks);
            } else {
                missed += ticks;
            }
            return true;
        }

        @Override
        protected long dueAt() {
            return dueAt;
        }

        @Override
        protected boolean overlaps() {
            return schedule.overlaps;
        }

        @Override
        protected void prepare() {
            turnCalendar(!schedule.overlaps);
        }

        @Override
        protected void discarded() {
            turnCalendar(true);
        }

        /** A calendar is the user's code, so the bell cannot consult it under its lock, and waits for this instead. */
        private void turnCalendar(boolean skipsPast) {
            if (date == null || !bell.isArming(arming)) {
                return;
            }
            Instant next = null;
            try {
                Instant now = clock.instant();
                Instant coming = schedule.firstAfter(date).orElse(null);
                while (skipsPast && coming != null && !coming.isAfter(now)) {
                    coming = schedule.firstAfter(++missed < MOST_COUNTED_DATES ? coming : now)
                            .orElse(null);
                }
                next = coming;
            } catch (Throwable failure) {
                node.report(null, this, failure);
            }
            bell.resume(arming, next);
        }

        @Override
        protected void call() {
            callback.run();
        }
    }
}
