package dev.millpond;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.millpond.internal.worker.Engine;
import dev.millpond.internal.worker.Outcome;
import dev.millpond.internal.worker.Task;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Delayed;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A job's state machine, for a {@link Callable}. With its timer node it takes 40 bytes.
 *
 * <pre>
 * waiting (null) --start--> running (its thread) --end--> COMPLETED or FAILED
 *    |     ^                   |      |
 *    |     +------repeat-------+      +--cancel--> [INTERRUPTING] --> CANCELLED
 *    +--cancel or discard--> CANCELLED
 * </pre>
 *
 * <p><b>Invariant.</b> Each arrow is one compare-and-set, so a job ends once. Whoever ends it then tells the watchers;
 * a watcher registers and then looks at the state, so one of them sees the other. A worker does not leave a job that is
 * INTERRUPTING, so the interrupt cannot reach the next task. A job cancelled while running is counted by its worker.
 */
class PoolJob<T extends @Nullable Object> extends Task implements Job<T> {
    private static final Object INTERRUPTING = new Object();
    private static final VarHandle STATE = field("state");
    private static final VarHandle HOME = field("home");

    private volatile @Nullable Object state;

    /** The task, and after a run that ended the job, its result or failure. Published by {@link #state}. */
    private @Nullable Object payload;

    /** The engine, or once somebody waits, the {@link Watchers} that hold the engine. Read and set through HOME. */
    @SuppressWarnings({"UnusedVariable", "FieldCanBeLocal"})
    private Object home;

    PoolJob(Engine engine, Object task) {
        this.home = engine;
        this.payload = task;
    }

    /** Calls the task. */
    @Nullable
    Object invoke(Object task) throws Exception {
        return ((Callable<?>) task).call();
    }

    /** Deals with a run that returned. */
    @Nullable
    Outcome returned(@Nullable Object result) {
        return end(Outcome.COMPLETED, result);
    }

    @Override
    protected boolean isPeriodic() {
        return false;
    }

    @Override
    protected @Nullable Outcome execute() {
        // Read first: a cancel that clears it has also made the start fail.
        Object task = payload;
        if (task == null || !STATE.compareAndSet(this, null, Thread.currentThread())) {
            return null;
        }
        Object result;
        try {
            result = invoke(task);
        } catch (Throwable failure) {
            Outcome outcome = end(Outcome.FAILED, failure);
            if (isPeriodic()
                    ? outcome == Outcome.FAILED || !(failure instanceof InterruptedException)
                    : reports(outcome)) {
                engine().report(task, failure);
            }
            return outcome;
        }
        return returned(result);
    }

    private boolean reports(Outcome outcome) {
        return outcome == Outcome.FAILED && engine().settings.reportsJobFailures();
    }

    /** Ends a running job, and returns the outcome that it really has, since a cancel may have come first. */
    final Outcome end(Outcome outcome, @Nullable Object value) {
        payload = value;
        if (STATE.compareAndSet(this, Thread.currentThread(), outcome)) {
            tellWatchers();
            return outcome;
        }
        payload = null;
        while (state == INTERRUPTING) {
            Thread.yield();
        }
        return Outcome.CANCELLED;
    }

    /** Takes a running job back to waiting. Returns false if it has been cancelled. */
    final boolean backToWaiting() {
        return STATE.compareAndSet(this, Thread.currentThread(), null);
    }

    @Override
    protected final boolean discard() {
        if (!STATE.compareAndSet(this, null, Outcome.CANCELLED)) {
            return false;
        }
        payload = null;
        releaseWaiters();
        return true;
    }

    @Override
    public final boolean cancel(boolean mayInterruptIfRunning) {
        while (true) {
            if (discard()) {
                engine().withdraw(this);
                announce();
                return true;
            }
            Object seen = state;
            if (seen instanceof Thread runner) {
                if (cancelRunning(runner, mayInterruptIfRunning)) {
                    return true;
                }
            } else if (seen != null) {
                return false;
            }
        }
    }

    private boolean cancelRunning(Thread runner, boolean interrupt) {
        if (!STATE.compareAndSet(this, runner, interrupt ? INTERRUPTING : Outcome.CANCELLED)) {
            return false;
        }
        try {
            if (interrupt) {
                runner.interrupt();
            }
        } finally {
            state = Outcome.CANCELLED;
            tellWatchers();
        }
        return true;
    }

    @Override
    public final boolean isDone() {
        Object seen = state;
        return seen instanceof Outcome || seen == INTERRUPTING;
    }

    @Override
    public final boolean isCancelled() {
        Object seen = state;
        return seen == Outcome.CANCELLED || seen == INTERRUPTING;
    }

    @Override
    public final T get() throws InterruptedException, ExecutionException {
        if (!isDone() && !spinUntilDone(Long.MAX_VALUE)) {
            watchers().ended.await();
        }
        return result();
    }

    @Override
    public final T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        long nanos = Math.max(0, unit.toNanos(timeout));
        if (!isDone()) {
            long start = System.nanoTime();
            if (!spinUntilDone(nanos) && !watchers().ended.await(nanos - (System.nanoTime() - start), NANOSECONDS)) {
                throw new TimeoutException("The job did not end within " + timeout + " " + unit);
            }
        }
        return result();
    }

    private boolean spinUntilDone(long maxNanos) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        return engine().spinUntilDone(this, maxNanos);
    }

    private T result() throws ExecutionException {
        Object seen = state;
        if (seen == Outcome.COMPLETED) {
            return value();
        }
        if (seen == Outcome.FAILED) {
            throw new ExecutionException((Throwable) payload);
        }
        throw new CancellationException("The job was cancelled");
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // A completed job's payload is what its task returned.
    private T value() {
        return (T) payload;
    }

    @Override
    public final CompletionStage<T> stage() {
        Watchers<T> watchers = watchers();
        if (isDone()) {
            announce();
        }
        return watchers;
    }

    /** Returns the watchers, making them if need be. If the job has ended, their latch is open. */
    private Watchers<T> watchers() {
        if (HOME.getVolatile(this) instanceof Engine engine) {
            HOME.compareAndSet(this, engine, new Watchers<>(engine, this));
        }
        if (isDone()) {
            releaseWaiters();
        }
        return requireNonNull(existingWatchers());
    }

    @SuppressWarnings("unchecked") // Only this job makes them.
    private @Nullable Watchers<T> existingWatchers() {
        return HOME.getVolatile(this) instanceof Watchers<?> watchers ? (Watchers<T>) watchers : null;
    }

    private void tellWatchers() {
        releaseWaiters();
        announce();
    }

    private void releaseWaiters() {
        Watchers<T> watchers = existingWatchers();
        if (watchers != null) {
            watchers.ended.countDown();
        }
    }

    @Override
    protected final void announce() {
        Watchers<T> watchers = existingWatchers();
        if (watchers == null) {
            return;
        }
        if (isCancelled()) {
            watchers.markCancelled();
        } else if (state == Outcome.COMPLETED) {
            watchers.complete(value());
        } else if (payload instanceof Throwable failure) {
            // A stage would take a thrown CancellationException to mean that it was cancelled itself.
            watchers.completeExceptionally(
                    failure instanceof CancellationException ? new CompletionException(failure) : failure);
        }
    }

    final Engine engine() {
        Object seen = HOME.getAcquire(this);
        return seen instanceof Engine engine ? engine : ((Watchers<?>) seen).engine;
    }

    @Override
    public final long getDelay(TimeUnit unit) {
        return unit.convert(deadline() - engine().clock.now(), NANOSECONDS);
    }

    @Override
    public final int compareTo(Delayed other) {
        if (other instanceof PoolJob<?> job && job.engine().clock == engine().clock) {
            return compareDue(job);
        }
        return Long.compare(getDelay(NANOSECONDS), other.getDelay(NANOSECONDS));
    }

    /** Does nothing: a job is handed out as a {@code Runnable} only by {@code shutdownNow}, which has cancelled it. */
    @Override
    public final void run() {
        if (!isDone()) {
            throw new IllegalStateException("Only its pool can run a job; submit the task again instead");
        }
    }

    @Override
    public final String toString() {
        Object task = payload;
        Object seen = state;
        if (seen == null || seen instanceof Thread) {
            return "Job[" + (seen == null ? "waiting" : "running") + ": " + task + "]";
        }
        return "Job[" + (seen == Outcome.COMPLETED ? "completed" : isCancelled() ? "cancelled" : "failed") + "]";
    }

    private static VarHandle field(String name) {
        try {
            return MethodHandles.lookup().findVarHandle(PoolJob.class, name, Object.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("No field " + name, e);
        }
    }
}
