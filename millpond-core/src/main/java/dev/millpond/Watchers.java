package dev.millpond;

import dev.millpond.internal.worker.Engine;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Whoever waits for a job to end: parked threads, and its stage. Most jobs never have any, so this is kept apart. */
final class Watchers<T extends @Nullable Object> extends CompletableFuture<T> {
    final Engine engine;
    final CountDownLatch ended = new CountDownLatch(1);
    private final Future<T> job;

    Watchers(Engine engine, Future<T> job) {
        this.engine = engine;
        this.job = job;
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        job.cancel(mayInterruptIfRunning);
        // Whoever cancelled the job first may not have told this stage yet.
        return job.isCancelled() && markCancelled();
    }

    boolean markCancelled() {
        return super.cancel(false);
    }
}
