package dev.millpond.keyed;

import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * The answer to an add or an expectation: whether it was accepted, and a {@code Future} for its end. One that was refused has failed
 * already, with a {@link java.util.concurrent.RejectedExecutionException} that says why. One that times out fails with a {@link
 * java.util.concurrent.TimeoutException}, and one that is removed is cancelled. Cancelling it frees its key at once.
 *
 * @param <T> the type of the result
 */
public sealed interface Ticket<T extends @Nullable Object> extends Future<T> permits TaskTicket, RefusedTicket {
    /** What became of an add. */
    enum Admission {
        /** The key was free, and is now taken. */
        ACCEPTED,
        /** It shares the task that was waiting under its key, or was merged into it. The tickets of that task share one fate. */
        JOINED,
        /** It was refused, since the key is taken. */
        DUPLICATE,
        /** It was refused, at the capacity or at the pool's limit on its backlog. */
        FULL,
        /** It was refused, after a close or its group's shutdown. */
        CLOSED
    }

    /**
     * Returns what became of the add.
     *
     * @return the answer, which never changes
     */
    Admission admission();

    /**
     * Returns whether the add took effect.
     *
     * @return true if it was accepted or joined
     */
    default boolean isAccepted() {
        return admission() == Admission.ACCEPTED || admission() == Admission.JOINED;
    }

    /**
     * Returns a stage that ends when this does, in the manner of {@link dev.millpond.Job#stage}.
     *
     * @return the stage
     */
    CompletionStage<T> stage();
}
