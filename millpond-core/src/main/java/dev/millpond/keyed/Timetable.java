package dev.millpond.keyed;

import static dev.millpond.internal.timer.TimerNode.NEVER;
import static java.util.Objects.requireNonNull;

import dev.millpond.internal.timer.TimerNode;
import dev.millpond.internal.timer.Wheel;
import dev.millpond.internal.worker.Deadlines.Deadline;
import dev.millpond.internal.worker.Engine;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The times of one table's entries. They are in a wheel of the table's own, under its guard, so timing an entry takes no other lock.
 * One of the pool's time limits stands for them all, so they need no worker.
 *
 * <p><b>Invariant.</b> After {@link #review}, that limit is no later than the wheel's attention. It stays armed for a little while after
 * the last entry has left, since a busy table is empty again and again.
 */
final class Timetable {
    private static final long LINGER_NANOS = 1_000_000_000;

    /** How many entries one hold of the guard may move. */
    private static final int STEP = 512;

    /** A nursery takes 16 KB, and there may be a table for each of many connections. */
    private static final int SIZE_FOR_NURSERY = 128;

    private final Engine engine;
    private final Runnable onWake;
    private @Nullable Wheel wheel;
    private @Nullable Deadline wake;
    private long wakeAt = NEVER;
    private long lastAddedAt;

    /** Makes a timetable that has the thread that keeps time run {@code onWake}, which must call {@link #woke} or {@link #wakeAgain}. */
    Timetable(Engine engine, Runnable onWake) {
        this.engine = engine;
        this.onWake = onWake;
    }

    void add(Entry entry, long time, long now) {
        entry.setDeadline(time);
        if (time != NEVER) {
            if (wheel == null) {
                wheel = new Wheel(SIZE_FOR_NURSERY);
            }
            wheel.add(entry, now);
            lastAddedAt = now;
        }
    }

    /** Removes an entry if it is here. */
    void remove(Entry entry) {
        if (wheel != null) {
            wheel.remove(entry);
        }
    }

    boolean needsAttention(long now) {
        return wheel != null && wheel.attention() <= now;
    }

    /** Removes and passes on some of the entries that are due, soonest first. If the action throws, it must have changed nothing. */
    void expire(long now, Consumer<TimerNode> action) {
        Wheel from = requireNonNull(wheel);
        // Gathered first, since the action may change the wheel.
        Queue<TimerNode> due = new ArrayDeque<>();
        try {
            from.expire(now, STEP, due::add);
            for (; !due.isEmpty(); due.remove()) {
                action.accept(due.element());
            }
        } finally {
            for (TimerNode left = due.poll(); left != null; left = due.poll()) {
                from.remove(left);
                from.restore(left);
            }
        }
    }

    void woke() {
        if (wheel != null && wheel.size() == 0) {
            wheel = null;
        }
        wakeAt(NEVER);
    }

    /** Has {@code onWake} run again, after any other limits that are due. It needs no guard. */
    void wakeAgain() {
        long now = engine.now();
        engine.deadlines.arm(new Deadline(engine, onWake), now, now);
    }

    void review(boolean lingers) {
        if (wheel == null) {
            return;
        }
        if (wheel.size() == 0 && !lingers) {
            woke();
            return;
        }
        long time = wheel.size() > 0 ? wheel.attention() : TimerNode.after(lastAddedAt, LINGER_NANOS);
        if (time < wakeAt) {
            wakeAt(time);
        }
    }

    private void wakeAt(long time) {
        Deadline last = wake;
        Deadline next = time == NEVER ? null : new Deadline(engine, onWake);
        if (next != null) {
            engine.deadlines.arm(next, engine.now(), time);
        }
        wake = next;
        wakeAt = time;
        if (last != null) {
            engine.deadlines.disarm(last);
        }
    }
}
