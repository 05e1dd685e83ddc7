package dev.millpond;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.millpond.internal.task.Awaiting;
import dev.millpond.internal.task.Task;
import dev.millpond.internal.timer.TimerNode;
import dev.millpond.internal.worker.Owner;
import dev.millpond.internal.worker.Seat;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Delayed;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The typed face of a {@link Task}. Only a task implements it, and its result is what the user's task returned. */
@SuppressWarnings({"unchecked", "NullAway"})
sealed interface TaskJob<T extends @Nullable Object> extends Job<T> permits PlainJob, TimedJob, GroupJob {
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

    @Override
    default Cancellation tryCancel() {
        Task task = task();
        while (!task.cancelUnstarted()) {
            if (task.makeRunTheLast()) {
                return Cancellation.RUNNING;
            }
            if (task.isDone() && !task.isStillRunning()) {
                return Cancellation.FINISHED;
            }
        }
        return Cancellation.CANCELLED;
    }

    @Override
    default Cancellation cancelAndWait() throws InterruptedException {
        Seat seat = Owner.of(task()).engine().seats.current();
        if (seat != null && seat.isInside(task())) {
            throw new IllegalStateException("A task cannot wait for its own end; cancel it without waiting");
        }
        Cancellation found = tryCancel();
        if (found == Cancellation.RUNNING) {
            Awaiting.departure(task());
        }
        return found;
    }

    @Override
    default long getDelay(TimeUnit unit) {
        return unit.convert(deadline() - task().host().now(), NANOSECONDS);
    }

    @Override
    default int compareTo(Delayed other) {
        // Every pool reads the same clock, so deadlines compare exactly, which delays read one after the other do not.
        if (this instanceof TimerNode own && other instanceof TimerNode theirs) {
            return own.compareDue(theirs);
        }
        if (other instanceof TaskJob<?> job) {
            return Long.compare(deadline(), job.deadline());
        }
        return Long.compare(getDelay(NANOSECONDS), other.getDelay(NANOSECONDS));
    }

    /** Returns when the job is due, on its pool's clock. */
    long deadline();

    default Task task() {
        return (Task) this;
    }
}
