package dev.millpond.keyed;

import dev.millpond.internal.task.Host;
import org.jspecify.annotations.Nullable;

/** An expectation. It never runs: whoever takes it out of the table ends it, unless it has been cancelled. */
final class Reply<V extends @Nullable Object> extends Entry implements TaskTicket<V> {
    /** Whether it has left the table. */
    boolean isGone;

    Reply(Host host, Object key, int hash) {
        super(host, key, hash);
    }
}
