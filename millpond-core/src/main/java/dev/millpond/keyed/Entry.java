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

    // Its place in a roll of those that are ready, and in one of those that are timed.
    Roll.@Nullable Page readyPage;
    byte readySlot;
    Roll.@Nullable Page timedPage;
    byte timedSlot;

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
