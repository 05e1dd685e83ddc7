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

    /** Opens when the code of a task that was cut short returns. Made for the first thread that waits for that. */
    private volatile @Nullable CountDownLatch returned;

    private volatile boolean handedOut;

    Watchers(Host host, Task task) {
        this.host = host;
        this.task = task;
    }

    /** Returns this as the task's stage. */
    Watchers handOut() {
        handedOut = true;
        announce();
        return this;
    }

    boolean isHandedOut() {
        return handedOut;
    }

    /** Releases the threads that wait for what has happened so far to a task that has ended. */
    void release() {
        ended.countDown();
        CountDownLatch latch = returned;
        if (latch != null && !task.isStillRunning()) {
            latch.countDown();
        }
    }

    /** Waits until the task has ended and its code has returned. */
    void awaitReturn() throws InterruptedException {
        ended.await();
        CountDownLatch latch = returnedLatch();
        if (task.isStillRunning()) {
            latch.await();
        }
    }

    private synchronized CountDownLatch returnedLatch() {
        CountDownLatch latch = returned;
        if (latch == null) {
            latch = new CountDownLatch(1);
            returned = latch;
        }
        return latch;
    }

    /** Completes the stage if the task has ended. That may run user code. */
    void announce() {
        if (!handedOut || !task.isDone() || isDone()) {
            return;
        }
        Outcome outcome = task.outcome();
        if (outcome == Outcome.COMPLETED) {
            complete(task.result());
        } else if (outcome == Outcome.CANCELLED) {
            super.cancel(false);
        } else {
            Throwable failure = task.failure();
            // A stage would take a thrown CancellationException to mean that it was cancelled itself.
            completeExceptionally(
                    failure instanceof CancellationException ? new CompletionException(failure) : failure);
        }
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        task.cancel(mayInterruptIfRunning);
        // Whoever ended the task first may not have told this stage yet.
        announce();
        return isCancelled();
    }
}
