package dev.millpond.keyed;

import dev.millpond.internal.group.Dispenser;
import dev.millpond.internal.task.Host;
import dev.millpond.internal.timer.TimerNode;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** What a key stands for. It is its own link in the table, its own timer and its own place in line, and its source's guard guards all that. */
abstract class Entry extends TimerNode {
    final Object key;

    /** Kept, so that an entry can be moved and removed without calling the key. */
    final int hash;

    @Nullable
    Entry next;

    boolean isInTable;

    /** Its page of a {@link Roll}. While it is in none, a subclass may use this and the slot. */
    @Nullable
    Object whereabouts;

    int slot;

    Entry(Host host, Object key, int hash) {
        super(host, key, true);
        this.key = key;
        this.hash = hash;
    }

    @Override
    protected final TimeoutException timeout(boolean started) {
        return ((KeyedSource<?>) Dispenser.of(this)).timeout(this, started);
    }

    /** Calls the user's code. */
    @SuppressWarnings("ReferenceEquality")
    final boolean hasKey(Object wanted) {
        return key == wanted || wanted.equals(key);
    }
}
