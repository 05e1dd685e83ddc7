package dev.millpond.io;

import java.nio.channels.CompletionHandler;
import org.jspecify.annotations.Nullable;

/**
 * An operation that has been {@linkplain Io#announce announced}. Give it to the channel as the handler, with any attachment, or
 * withdraw it. Completing one that has completed or been withdrawn is reported to the group's error handler.
 *
 * @param <V> the type of the operation's result
 */
public sealed interface Operation<V extends @Nullable Object> extends CompletionHandler<V, @Nullable Object>
        permits Flight {
    /**
     * Says that the operation did not start, or will never complete. No callback then runs for it, and no drain waits.
     *
     * @return false, with nothing changed, if it has completed or been withdrawn
     */
    boolean withdraw();
}
