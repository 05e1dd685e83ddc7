package dev.millpond.keyed;

import static dev.millpond.internal.timer.TimerNode.NEVER;
import static java.util.Objects.requireNonNull;

import dev.millpond.internal.timer.TimerNode;
import dev.millpond.internal.worker.Deadlines.Deadline;
import dev.millpond.internal.worker.Engine;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The times of one table's entries. They are kept under the table's own guard, so timing an entry takes no other lock.
 * One of the pool's time limits stands for them all, so they need no worker.
 *
 * <p><b>Invariant.</b> After {@link #review}, that limit is no later than the first of those times. It stays armed for a little while after
 * the last entry has left, since a busy table is empty again and again.
 */
final class Timetable {
    private static final long LINGER_NANOS = 1_000_000_000;

    private final Engine engine;
    private final Runnable onWake;
    private @Nullable DueOrder entries;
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
            if (entries == null) {
                entries = new DueOrder();
            }
            entries.add(entry, now);
            lastAddedAt = now;
        }
    }

    /** Removes an entry if it is here. */
    void remove(Entry entry) {
        if (entries != null) {
            entries.remove(entry);
        }
    }

    boolean needsAttention(long now) {
        return entries != null && entries.attention() <= now;
    }

    /** As {@link DueOrder#expire}. */
    void expire(long now, Consumer<Entry> action) {
        requireNonNull(entries).expire(now, action);
    }

    void woke() {
        if (entries != null && entries.isEmpty()) {
            entries = null;
        }
        wakeAt(NEVER);
    }

    /** Has {@code onWake} run again, after any other limits that are due. It needs no guard. */
    void wakeAgain() {
        long now = engine.now();
        engine.deadlines.arm(new Deadline(engine, onWake), now, now);
    }

    void review(boolean lingers) {
        if (entries == null) {
            return;
        }
        if (entries.isEmpty() && !lingers) {
            woke();
            return;
        }
        long time = entries.isEmpty() ? TimerNode.after(lastAddedAt, LINGER_NANOS) : entries.attention();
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
