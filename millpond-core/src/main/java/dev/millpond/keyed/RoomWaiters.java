package dev.millpond.keyed;

import dev.millpond.internal.group.Waiters;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The submitters that wait for room, each in line at the strand or the executor that was full. Guarded by the guard.
 *
 * <p><b>Invariant.</b> A submitter lists itself in the hold of the guard that refused it, and parks straight after. Room wakes the first in line, who
 * wakes the next when it leaves that line.
 */
final class RoomWaiters {
    private final Map<Object, Set<Thread>> lines = new HashMap<>();

    /** Moves the calling thread from one line to another. Either may be null. */
    void move(@Nullable Object from, @Nullable Object to) {
        if (from == to) {
            return;
        }
        if (to != null) {
            lines.put(to, Waiters.with(lines.get(to)));
        }
        if (from != null) {
            Waiters.wakeFirst(lines.compute(from, (full, line) -> Waiters.without(line)));
        }
    }

    boolean isEmpty() {
        return lines.isEmpty();
    }

    void noteRoom(Object at) {
        if (!lines.isEmpty()) {
            Waiters.wakeFirst(lines.get(at));
        }
    }

    void wakeAll() {
        lines.values().forEach(Waiters::wakeAll);
    }
}
