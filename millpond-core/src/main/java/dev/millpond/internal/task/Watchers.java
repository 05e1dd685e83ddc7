package dev.millpond.internal.task;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** Whoever waits for a task to end: its stage, and parked threads. Most tasks never have any, so this is kept apart. */
final class Watchers extends CompletableFuture<@Nullable Object> {
    final Host host;
    final CountDownLatch ended = new CountDownLatch(1);
    private final Task task;

    Watchers(Host host, Task task) {
        this.host = host;
        this.task = task;
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        task.cancel(mayInterruptIfRunning);
        // Whoever ended the task first may not have told this stage yet.
        task.announce();
        return isCancelled();
    }

    void markCancelled() {
        super.cancel(false);
    }

    void markFailed(Throwable failure) {
        // A stage would take a thrown CancellationException to mean that it was cancelled itself.
        completeExceptionally(failure instanceof CancellationException ? new CompletionException(failure) : failure);
    }
}
