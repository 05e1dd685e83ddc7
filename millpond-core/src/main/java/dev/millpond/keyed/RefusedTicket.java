package dev.millpond.keyed;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The ticket of a refusal. Refusing duplicates is routine, so the exception is made only for whoever asks. */
record RefusedTicket<T extends @Nullable Object>(Admission admission, KeyedSource<?> source) implements Ticket<T> {
    @Override
    public CompletionStage<T> stage() {
        return CompletableFuture.failedFuture(source.refusal(admission));
    }

    @Override
    public T get() throws ExecutionException {
        throw new ExecutionException(source.refusal(admission));
    }

    @Override
    public T get(long timeout, TimeUnit unit) throws ExecutionException {
        return get();
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        return false;
    }

    @Override
    public boolean isCancelled() {
        return false;
    }

    @Override
    public boolean isDone() {
        return true;
    }

    @Override
    public String toString() {
        return "Ticket[" + admission + "]";
    }
}
