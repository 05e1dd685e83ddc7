package dev.millpond;

import java.util.concurrent.CompletionStage;
import java.util.concurrent.ScheduledFuture;
import org.jspecify.annotations.Nullable;

/**
 * One submission to a {@link Pool} and its outcome. It is a {@code Future} with the JDK's whole contract. A job that was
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
     * it.
     *
     * @return the stage
     */
    CompletionStage<T> stage();
}
