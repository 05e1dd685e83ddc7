package dev.millpond;

import java.util.concurrent.CompletionStage;
import java.util.concurrent.ScheduledFuture;
import org.jspecify.annotations.Nullable;

/**
 * One submission to a {@link Group} and its outcome. It is a {@code Future} with the JDK's whole contract. A job that was
 * given no delay reports one of zero or less.
 *
 * <p>Once a job has ended, however it did, it no longer holds its task.
 *
 * @param <T> the type of the task's result
 */
public interface Job<T extends @Nullable Object> extends ScheduledFuture<T> {
    /**
     * Returns a stage that ends when this job does: with its result, with what it threw, or cancelled. Every call returns
     * the same stage. Cancelling its {@code CompletableFuture} cancels this job; completing that by hand does not.
     *
     * <p>Dependent stages that are not asynchronous run on the thread that ends the job: a worker, or whoever cancels
     * it. After a time-out they run on a worker or the pool's reserve thread, and in a loop they wait their turn.
     *
     * @return the stage
     */
    CompletionStage<T> stage();

    /**
     * Cancels the task if it is not running, and says what it found. Unlike {@link #cancel}, it leaves a running task its result.
     * A repeating task has no later run either way.
     *
     * @return what was found
     */
    Cancellation tryCancel();

    /**
     * Does {@link #tryCancel}, and then waits until the task is not running, so that the caller can free what it uses.
     *
     * @return what was found before the wait
     * @throws IllegalStateException if it is called by this task, which it then does not cancel
     * @throws InterruptedException if the caller is interrupted while it waits
     */
    Cancellation cancelAndWait() throws InterruptedException;
}
