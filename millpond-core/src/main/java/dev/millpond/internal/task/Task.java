package dev.millpond.internal.task;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A user's task together with its outcome, in 24 bytes. It is its own queue entry.
 *
 * <pre>
 * waiting --execute--> running --end--> COMPLETED or FAILED
 *   |  ^                |   |
 *   |  +--backToWaiting-+   +--cancel--> [INTERRUPTING] --> CANCELLED
 *   +--cancel or discard--> CANCELLED
 * </pre>
 *
 * <p><b>Invariant.</b> Each arrow is one compare-and-set, so a task ends once. Whoever ends it then tells the watchers;
 * a watcher registers and then looks at the state, so one of them sees the other. A worker does not leave a task that is
 * INTERRUPTING, so the interrupt cannot reach the next one. A task cancelled while running is counted by its worker.
 */
public abstract class Task implements Runnable {
    // The waiting state says how to call the task, since one object may be both a Callable and a Runnable.
    private static final int WAITING_TO_CALL = 0;
    private static final int WAITING_TO_RUN = 1;

    /** A running task's state is this plus its worker's number. */
    private static final int RUNNING = 2;

    private static final int INTERRUPTING = -1;
    private static final int CANCELLED = -2;
    private static final int COMPLETED = -3;
    private static final int FAILED = -4;

    private static final VarHandle STATE = field(MethodHandles.lookup(), "state", int.class);
    private static final VarHandle HOME = field(MethodHandles.lookup(), "home", Object.class);

    private volatile int state;

    /** The user's task, and after a run that ended it, the result or the failure. Published by {@link #state}. */
    private @Nullable Object payload;

    /** The host, or once somebody waits, the {@link Watchers} that hold the host. */
    private Object home;

    protected Task(Host host, Callable<?> task) {
        this.home = host;
        this.payload = task;
    }

    protected Task(Host host, Runnable task) {
        this.home = host;
        this.payload = task;
        STATE.set(this, WAITING_TO_RUN);
    }

    /** Returns whether the task arms itself again after each run. */
    public boolean isPeriodic() {
        return false;
    }

    /** Runs the task, unless it has ended, on the worker with the given number. Returns how that ended it, if it did. */
    public final @Nullable Outcome execute(int runner) {
        // Read first: a cancel that clears it has also made the start fail.
        Object task = payload;
        int waiting = state;
        if (task == null || !isWaiting(waiting) || !STATE.compareAndSet(this, waiting, RUNNING + runner)) {
            return null;
        }
        Object result = null;
        try {
            if (waiting == WAITING_TO_CALL) {
                result = ((Callable<?>) task).call();
            } else {
                ((Runnable) task).run();
            }
        } catch (Throwable failure) {
            return threw(runner, task, failure);
        }
        return returned(runner, result);
    }

    /** Deals with a run that returned. */
    protected @Nullable Outcome returned(int runner, @Nullable Object result) {
        return end(runner, COMPLETED, result) ? Outcome.COMPLETED : Outcome.CANCELLED;
    }

    private Outcome threw(int runner, Object task, Throwable failure) {
        if (!end(runner, FAILED, failure)) {
            return Outcome.CANCELLED;
        }
        if (isPeriodic() || host().reportsJobFailures()) {
            host().report(task, failure);
        }
        return Outcome.FAILED;
    }

    /** Ends a running task. Returns false if a cancel came first. */
    private boolean end(int runner, int ending, @Nullable Object value) {
        payload = value;
        if (!STATE.compareAndSet(this, RUNNING + runner, ending)) {
            leaveCancelled();
            return false;
        }
        tellWatchers();
        return true;
    }

    /** Takes a running {@code Runnable} back to waiting. Returns false if a cancel came first. */
    protected final boolean backToWaiting(int runner) {
        if (!STATE.compareAndSet(this, RUNNING + runner, WAITING_TO_RUN)) {
            leaveCancelled();
            return false;
        }
        return true;
    }

    @SuppressWarnings("ThreadPriorityCheck") // The canceller is two steps from done, and may need this processor.
    private void leaveCancelled() {
        payload = null;
        while (state == INTERRUPTING) {
            Thread.yield();
        }
    }

    /**
     * Cancels a waiting task and releases the threads that wait for it, without running any user code or telling the
     * host. If this returns true, {@link #announce} must follow.
     */
    public final boolean discard() {
        int waiting = state;
        if (!isWaiting(waiting) || !STATE.compareAndSet(this, waiting, CANCELLED)) {
            return false;
        }
        payload = null;
        releaseWaiters();
        return true;
    }

    /** As {@link java.util.concurrent.Future#cancel}. */
    public final boolean cancel(boolean mayInterruptIfRunning) {
        while (!discard()) {
            int seen = state;
            if (seen < 0) {
                return false;
            }
            if (seen >= RUNNING && cancelRunning(seen, mayInterruptIfRunning)) {
                return true;
            }
        }
        host().withdraw(this);
        announce();
        return true;
    }

    private boolean cancelRunning(int running, boolean interrupt) {
        if (!STATE.compareAndSet(this, running, interrupt ? INTERRUPTING : CANCELLED)) {
            return false;
        }
        try {
            if (interrupt) {
                host().interrupt(this, running - RUNNING);
            }
        } finally {
            state = CANCELLED;
            tellWatchers();
        }
        return true;
    }

    /** Returns whether the task is waiting for a run. */
    public final boolean isUnstarted() {
        return isWaiting(state);
    }

    public final boolean isDone() {
        return state < 0;
    }

    public final boolean isCancelled() {
        int seen = state;
        return seen == CANCELLED || seen == INTERRUPTING;
    }

    /** As {@link java.util.concurrent.Future#get()}. */
    public final @Nullable Object awaitResult() throws InterruptedException, ExecutionException {
        if (!isDone() && !host().runIfNobodyElseCan(this) && !spinUntilDone(Long.MAX_VALUE)) {
            awaitStart();
            watchers().ended.await();
        }
        return result();
    }

    /** On one of the pool's workers, waits until the task has started, and sees to it that it does. */
    public final void awaitStart() throws InterruptedException {
        if (isUnstarted()) {
            host().awaitStart(this, watchers().ended);
        }
    }

    /** As {@link java.util.concurrent.Future#get(long, TimeUnit)}. */
    public final @Nullable Object awaitResult(long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        long nanos = Math.max(0, requireNonNull(unit, "unit must not be null").toNanos(timeout));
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
        return host().spinUntilDone(this, maxNanos);
    }

    private @Nullable Object result() throws ExecutionException {
        int seen = state;
        if (seen == COMPLETED) {
            return payload;
        }
        if (seen == FAILED) {
            throw new ExecutionException((Throwable) payload);
        }
        throw new CancellationException("The job was cancelled");
    }

    /** Returns the stage that ends with this task. */
    public final CompletionStage<@Nullable Object> resultStage() {
        Watchers watchers = watchers();
        announce();
        return watchers;
    }

    /** Returns the watchers, making them if need be. If the task has ended, their latch is open. */
    private Watchers watchers() {
        if (HOME.getVolatile(this) instanceof Host host) {
            HOME.compareAndSet(this, host, new Watchers(host, this));
        }
        if (isDone()) {
            releaseWaiters();
        }
        return (Watchers) HOME.getVolatile(this);
    }

    private void tellWatchers() {
        if (HOME.getVolatile(this) instanceof Watchers) {
            releaseWaiters();
            announce();
        }
    }

    private void releaseWaiters() {
        if (HOME.getVolatile(this) instanceof Watchers watchers) {
            watchers.ended.countDown();
        }
    }

    /** Completes the stage, if there is one and the task has ended. That may run user code. */
    public final void announce() {
        if (HOME.getVolatile(this) instanceof Watchers watchers) {
            int seen = state;
            if (seen == COMPLETED) {
                watchers.complete(payload);
            } else if (seen == FAILED) {
                watchers.markFailed((Throwable) requireNonNull(payload));
            } else if (seen < 0) {
                watchers.markCancelled();
            }
        }
    }

    /** Reads what {@link #execute} will, to bring it into the cache. The result means nothing. */
    public final int prefetch() {
        return state + (payload instanceof Task ? 1 : 0);
    }

    /** Returns the pool that holds this task. */
    public final Host host() {
        Object seen = home;
        return seen instanceof Watchers watchers ? watchers.host : (Host) seen;
    }

    /** Does nothing: a task is handed out as a {@code Runnable} only by {@code shutdownNow}, which has cancelled it. */
    @Override
    public final void run() {
        if (!isDone()) {
            throw new IllegalStateException("Only its pool can run a job; submit the task again instead");
        }
    }

    @Override
    public final String toString() {
        Object task = payload;
        int seen = state;
        if (seen >= 0) {
            return "Job[" + (isWaiting(seen) ? "waiting: " : "running: ") + task + "]";
        }
        return "Job[" + (seen == COMPLETED ? "completed" : seen == FAILED ? "failed" : "cancelled") + "]";
    }

    private static boolean isWaiting(int state) {
        return state == WAITING_TO_CALL || state == WAITING_TO_RUN;
    }

    /** Finds a field of the class that made the lookup. */
    protected static VarHandle field(MethodHandles.Lookup lookup, String name, Class<?> type) {
        try {
            return lookup.findVarHandle(lookup.lookupClass(), name, type);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("No field " + name, e);
        }
    }
}
