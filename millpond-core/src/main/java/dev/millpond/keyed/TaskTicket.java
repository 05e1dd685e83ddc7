package dev.millpond.keyed;

import dev.millpond.internal.task.Awaiting;
import dev.millpond.internal.task.Task;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The typed face of an entry that was accepted. */
@SuppressWarnings({"unchecked", "NullAway"})
sealed interface TaskTicket<T extends @Nullable Object> extends Ticket<T> permits Item, Reply, TaskTicket.Joined {
    /** A second ticket for a task. */
    record Joined<T extends @Nullable Object>(Task task) implements TaskTicket<T> {
        @Override
        public Admission admission() {
            return Admission.JOINED;
        }

        @Override
        public boolean cancel(boolean mayInterruptIfRunning) {
            return task.cancel(mayInterruptIfRunning);
        }

        @Override
        public boolean isCancelled() {
            return task.isCancelled();
        }

        @Override
        public boolean isDone() {
            return task.isDone();
        }
    }

    default Task task() {
        return (Task) this;
    }

    @Override
    default Admission admission() {
        return Admission.ACCEPTED;
    }

    @Override
    default T get() throws InterruptedException, ExecutionException {
        return (T) Awaiting.result(task());
    }

    @Override
    default T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        return (T) Awaiting.result(task(), timeout, unit);
    }

    @Override
    default CompletionStage<T> stage() {
        return (CompletionStage<T>) Awaiting.stage(task());
    }
}
