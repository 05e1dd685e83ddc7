package dev.millpond;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.millpond.internal.task.Awaiting;
import dev.millpond.internal.worker.Engine;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One call of {@code invokeAll} or {@code invokeAny}. It waits on jobs, so a shutdown that discards them releases the
 * caller. However the call ends, it leaves no job unfinished.
 */
final class Invocations<T extends @Nullable Object> implements AutoCloseable {
    /** The time-out that never comes. */
    static final long UNTIMED = Long.MAX_VALUE;

    private final Group group;
    private final Engine engine;
    private final List<Callable<T>> tasks = new ArrayList<>();
    private final List<TaskJob<T>> jobs = new ArrayList<>();
    private final long start = System.nanoTime();
    private final long timeoutNanos;

    Invocations(Group group, Collection<? extends Callable<T>> tasks, long timeoutNanos) {
        this.group = group;
        this.engine = group.node.engine();
        this.timeoutNanos = Math.max(0, timeoutNanos);
        for (Callable<T> task : requireNonNull(tasks, "tasks must not be null")) {
            this.tasks.add(requireNonNull(task, "tasks must not contain null"));
        }
    }

    List<Future<T>> all() throws InterruptedException {
        for (Callable<T> task : tasks) {
            jobs.add(nanosLeft() > 0 ? start(task) : skip(task));
        }
        if (timeoutNanos == UNTIMED && engine.seats.current() != null) {
            // One of them may be waiting for a later one, which only this worker is left to run.
            for (TaskJob<T> job : jobs) {
                Awaiting.start(job.task());
            }
        }
        for (Future<T> job : jobs) {
            try {
                if (timeoutNanos == UNTIMED) {
                    job.get();
                } else {
                    job.get(nanosLeft(), NANOSECONDS);
                }
            } catch (ExecutionException | CancellationException expected) {
                // The caller reads it from the Future.
            } catch (TimeoutException timeIsUp) {
                break;
            }
        }
        return new ArrayList<>(jobs);
    }

    /** Returns the job that succeeded first, or else the last to fail, or null if the time ran out. */
    @Nullable
    Future<T> any() throws InterruptedException {
        if (tasks.isEmpty()) {
            throw new IllegalArgumentException("tasks must not be empty");
        }
        CompletableFuture<Future<T>> decider = new CompletableFuture<>();
        AtomicInteger unfailed = new AtomicInteger(tasks.size());
        CountDownLatch decided = new CountDownLatch(1);
        for (int index = 0; index < tasks.size() && decided.getCount() > 0; index++) {
            TaskJob<T> job = start(tasks.get(index));
            jobs.add(job);
            var unused = job.stage().whenComplete((result, failure) -> {
                if (failure == null || unfailed.decrementAndGet() == 0) {
                    decider.complete(job);
                    decided.countDown();
                }
            });
        }
        if (timeoutNanos == UNTIMED && engine.seats.current() != null) {
            // This worker may be inside one of the jobs when another succeeds, and only a cancel gets it out.
            var unused = decider.thenRun(this::close);
            engine.nestedWaits.awaitStart(jobs.stream().map(TaskJob::task).toList(), decided);
        }
        return decided.await(nanosLeft(), NANOSECONDS) ? decider.join() : null;
    }

    /** Returns the result of the job that {@link #any} chose. A cancelled one counts as having failed. */
    static <T extends @Nullable Object> T resultOf(Future<T> job) throws InterruptedException, ExecutionException {
        try {
            return job.get();
        } catch (CancellationException cancelled) {
            throw new ExecutionException(cancelled);
        }
    }

    /** Cancels the latest first, so that a worker freed by an interrupt does not start a job that is about to go. */
    @Override
    public void close() {
        for (int index = jobs.size() - 1; index >= 0; index--) {
            jobs.get(index).cancel(true);
        }
    }

    private TaskJob<T> start(Callable<T> task) {
        return group.submit(task, true, Submissions.AT_ONCE);
    }

    /** Stands for a task that the time ran out before submitting. */
    private PlainJob<T> skip(Callable<T> task) {
        PlainJob<T> job = new PlainJob<>(engine, task, true);
        job.discard();
        return job;
    }

    private long nanosLeft() {
        return timeoutNanos == UNTIMED ? UNTIMED : timeoutNanos - (System.nanoTime() - start);
    }
}
