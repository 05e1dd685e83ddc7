package dev.millpond.internal.task;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The ways to wait for a {@link Task}. */
public final class Awaiting {
    private Awaiting() {}

    /** As {@link java.util.concurrent.Future#get()}. */
    public static @Nullable Object result(Task task) throws InterruptedException, ExecutionException {
        if (!task.isDone() && !task.host().runIfNobodyElseCan(task) && !spinUntilDone(task, Long.MAX_VALUE)) {
            start(task);
            task.watchers().ended.await();
        }
        return resultNow(task);
    }

    /** As {@link java.util.concurrent.Future#get(long, TimeUnit)}. */
    public static @Nullable Object result(Task task, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        long nanos = Math.max(0, requireNonNull(unit, "unit must not be null").toNanos(timeout));
        if (!task.isDone()) {
            long start = System.nanoTime();
            if (!spinUntilDone(task, nanos)
                    && !task.watchers().ended.await(nanos - (System.nanoTime() - start), NANOSECONDS)) {
                throw new TimeoutException("The job did not end within " + timeout + " " + unit);
            }
        }
        return resultNow(task);
    }

    /** In one of the pool's callbacks, waits until the task has started, and sees to it that it does. */
    public static void start(Task task) throws InterruptedException {
        if (task.isUnstarted()) {
            task.host().awaitStart(task, task.watchers().ended);
        }
    }

    /** Waits until the task has ended and its code has returned. */
    public static void departure(Task task) throws InterruptedException {
        task.watchers().awaitReturn();
    }

    /** Returns the stage that ends with the task. */
    public static CompletionStage<@Nullable Object> stage(Task task) {
        return task.watchers().handOut();
    }

    private static boolean spinUntilDone(Task task, long maxNanos) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        return task.host().spinUntilDone(task, maxNanos);
    }

    private static @Nullable Object resultNow(Task task) throws ExecutionException {
        Outcome outcome = task.outcome();
        if (outcome == Outcome.COMPLETED) {
            return task.result();
        }
        if (outcome == Outcome.CANCELLED) {
            throw new CancellationException("The job was cancelled");
        }
        throw new ExecutionException(task.failure());
    }
}
