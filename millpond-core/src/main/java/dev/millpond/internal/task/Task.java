package dev.millpond.internal.task;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A user's task together with its outcome, in 24 bytes. It is its own queue entry.
 *
 * <pre>
 * waiting --execute--> running --end--> COMPLETED or FAILED
 *   |  ^                |   |
 *   |  +--backToWaiting-+   +--cutShort--> [INTERRUPTING] --> STILL_RUNNING --leave--> CANCELLED or RAN_TOO_LONG
 *   +--endUnstarted--> CANCELLED or WAITED_TOO_LONG
 * </pre>
 *
 * <p><b>Invariant.</b> Each arrow out of waiting or running is one compare-and-set, so a task ends once. Whoever ends it
 * then tells the watchers; a watcher registers and then looks at the state, so one of them sees the other. A worker does
 * not leave a task that is INTERRUPTING, so the interrupt cannot reach the next one. A task that was cut short is counted
 * by its worker.
 */
public abstract class Task implements Runnable {
    // The waiting state says how to call the task, since one object may be both a Callable and a Runnable.
    private static final int WAITING_TO_CALL = 0;
    private static final int WAITING_TO_RUN = 1;

    /** A running task's state is this plus its worker's number. */
    private static final int RUNNING = 2;

    // The endings, whose two low bits are free for the flags below.
    private static final int COMPLETED = -4;
    private static final int FAILED = -8;
    private static final int CANCELLED = -12;
    private static final int WAITED_TOO_LONG = -16;
    private static final int RAN_TOO_LONG = -20;

    private static final int STILL_RUNNING = 1;
    private static final int INTERRUPTING = 2;

    private static final VarHandle STATE = field(MethodHandles.lookup(), Task.class, "state", int.class);
    private static final VarHandle HOME = field(MethodHandles.lookup(), Task.class, "home", Object.class);

    private volatile int state;

    /** The user's task, and after a run that ended it, the result or the failure. Published by {@link #state}. */
    private @Nullable Object payload;

    /** The host, or once somebody waits, the {@link Watchers} that hold the host. */
    private Object home;

    protected Task(Host host, Object task, boolean isCallable) {
        this.home = host;
        this.payload = task;
        if (!isCallable) {
            STATE.set(this, WAITING_TO_RUN);
        }
    }

    /** Returns whether the task arms itself again after each run. */
    public boolean isPeriodic() {
        return false;
    }

    /** Arms a periodic task for its next run without making the one that is due. The caller has taken it off its queue. */
    public void skipRun() {}

    /** Returns whether this only carries a task that was given to {@code execute}, and is unknown to the user. */
    public boolean isHidden() {
        return false;
    }

    /** Runs the task, unless it has ended, on the worker with the given number. Returns how that ended it, if it did. */
    public @Nullable Outcome execute(int runner, Scene scene) {
        // Read first: a cancel that clears it has also made the start fail.
        Object task = payload;
        int waiting = state;
        if (task == null || !isWaiting(waiting) || !STATE.compareAndSet(this, waiting, RUNNING + runner)) {
            return null;
        }
        Object result;
        try {
            result = invoke(task, waiting == WAITING_TO_CALL);
        } catch (Throwable failure) {
            scene.callbackReturned();
            return fail(runner, failure);
        }
        scene.callbackReturned();
        return returned(runner, result);
    }

    /** Calls the user's code. */
    protected @Nullable Object invoke(Object task, boolean isCallable) throws Exception {
        if (isCallable) {
            return ((Callable<?>) task).call();
        }
        ((Runnable) task).run();
        return null;
    }

    /** Deals with a run that returned. */
    protected @Nullable Outcome returned(int runner, @Nullable Object result) {
        return complete(runner, result);
    }

    protected final Outcome complete(int runner, @Nullable Object result) {
        return end(runner, COMPLETED, result) ? Outcome.COMPLETED : leave();
    }

    protected final Outcome fail(int runner, Throwable failure) {
        Object task = requireNonNull(payload);
        if (!end(runner, FAILED, failure)) {
            return leave();
        }
        if (reportsFailure()) {
            report(task, failure);
        }
        return Outcome.FAILED;
    }

    /** Returns whether a failure goes to the error handler as well as to the Future. */
    protected boolean reportsFailure() {
        return host().reportsJobFailures();
    }

    protected void report(Object task, Throwable failure) {
        host().report(this, task, failure);
    }

    /** Is called once, when the task has ended and none of its code runs. It may hold locks, and must not throw. */
    protected void left() {}

    /** Ends a running task. Returns false if it was cut short first. */
    private boolean end(int runner, int ending, @Nullable Object value) {
        payload = value;
        if (!STATE.compareAndSet(this, RUNNING + runner, ending)) {
            return false;
        }
        left();
        if (HOME.getVolatile(this) instanceof Watchers watchers) {
            watchers.release();
            watchers.announce();
        }
        return true;
    }

    /** Takes a running task back to waiting. If it was cut short first, returns how. */
    protected final @Nullable Outcome backToWaiting(int runner, boolean isCallable) {
        return STATE.compareAndSet(this, RUNNING + runner, isCallable ? WAITING_TO_CALL : WAITING_TO_RUN)
                ? null
                : leave();
    }

    @SuppressWarnings("ThreadPriorityCheck") // The interrupter is two steps from done, and may need this processor.
    private Outcome leave() {
        payload = null;
        while ((state & INTERRUPTING) != 0) {
            Thread.yield();
        }
        int ending = ending();
        state = ending;
        left();
        releaseWaiters();
        return outcome();
    }

    /**
     * Cancels a waiting task and releases the threads that wait for it, without running any user code or telling the
     * host. If this returns true, {@link #announce} must follow.
     */
    public final boolean discard() {
        return endUnstarted(CANCELLED);
    }

    /** Fails a waiting task for having waited too long, in the manner of {@link #discard}. */
    public final boolean expireUnstarted() {
        return endUnstarted(WAITED_TOO_LONG);
    }

    /** Ends a waiting task with a result or a failure, in the manner of {@link #discard}. Two threads must not do this to one task. */
    public final boolean supply(@Nullable Object reply, boolean isFailure) {
        int waiting = state;
        if (!isWaiting(waiting)) {
            return false;
        }
        payload = reply;
        if (!STATE.compareAndSet(this, waiting, isFailure ? FAILED : COMPLETED)) {
            payload = null;
            return false;
        }
        releaseWaiters();
        return true;
    }

    /** Fails and interrupts a running task for having run too long, in the manner of {@link #discard}. */
    public final boolean expireRunning() {
        int seen = state;
        return seen >= RUNNING && cutShort(seen, RAN_TOO_LONG, true);
    }

    private boolean endUnstarted(int ending) {
        int waiting = state;
        if (!isWaiting(waiting) || !STATE.compareAndSet(this, waiting, ending)) {
            return false;
        }
        payload = null;
        left();
        releaseWaiters();
        return true;
    }

    /** As {@link java.util.concurrent.Future#cancel}. */
    public final boolean cancel(boolean mayInterruptIfRunning) {
        while (!cancelUnstarted()) {
            int seen = state;
            if (seen < 0) {
                return false;
            }
            if (seen >= RUNNING && cutShort(seen, CANCELLED, mayInterruptIfRunning)) {
                announce();
                break;
            }
        }
        return true;
    }

    /** Cancels the task if it is waiting for a run, and returns whether it was. */
    public final boolean cancelUnstarted() {
        if (!discard()) {
            return false;
        }
        host().withdraw(this);
        announce();
        return true;
    }

    /** Returns whether a run is in progress. If so, that is now the last, and is left to finish. */
    public final boolean makeRunTheLast() {
        int seen = state;
        if (seen >= RUNNING && isPeriodic()) {
            boolean stopped = cutShort(seen, CANCELLED, false);
            announce();
            return stopped || isStillRunning();
        }
        return seen >= RUNNING || isStillRunning();
    }

    private boolean cutShort(int running, int ending, boolean interrupt) {
        if (!STATE.compareAndSet(this, running, ending | STILL_RUNNING | (interrupt ? INTERRUPTING : 0))) {
            return false;
        }
        try {
            if (interrupt) {
                try {
                    host().interrupt(this, running - RUNNING);
                } finally {
                    state = ending | STILL_RUNNING;
                }
            }
        } finally {
            releaseWaiters();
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
        return ending() == CANCELLED;
    }

    /** Returns whether the task has been cut short, and its code has not returned. */
    public final boolean isStillRunning() {
        int seen = state;
        return seen < 0 && (seen & STILL_RUNNING) != 0;
    }

    /** Returns how the task has ended, which it must have. */
    public final Outcome outcome() {
        return switch (ending()) {
            case COMPLETED -> Outcome.COMPLETED;
            case FAILED -> Outcome.FAILED;
            case CANCELLED -> Outcome.CANCELLED;
            default -> Outcome.EXPIRED;
        };
    }

    private int ending() {
        return state & ~(STILL_RUNNING | INTERRUPTING);
    }

    /** Returns the result of a task that has completed. */
    final @Nullable Object result() {
        return payload;
    }

    /** Returns why a task has failed or expired. */
    public final Throwable failure() {
        int ending = ending();
        return ending == FAILED ? (Throwable) requireNonNull(payload) : timeout(ending == RAN_TOO_LONG);
    }

    /** Says which time limit the task has passed. */
    protected TimeoutException timeout(boolean started) {
        return new TimeoutException();
    }

    /** Returns the user's task, or null once it has been let go. */
    public @Nullable Object given() {
        Object task = payload;
        return !isDone() || isStillRunning() ? task : null;
    }

    /** Returns the watchers, making them if need be. If the task has ended, their latch is open. */
    final Watchers watchers() {
        if (HOME.getVolatile(this) instanceof Host host) {
            HOME.compareAndSet(this, host, new Watchers(host, this));
        }
        if (isDone()) {
            releaseWaiters();
        }
        return (Watchers) HOME.getVolatile(this);
    }

    private void releaseWaiters() {
        if (HOME.getVolatile(this) instanceof Watchers watchers) {
            watchers.release();
        }
    }

    /** Returns the user code that follows from a time limit's having ended the task, if there is any. */
    public final @Nullable Runnable followUp(Object given, boolean reports) {
        if (!reports && !hasStage()) {
            return null;
        }
        return () -> {
            if (reports) {
                report(given, failure());
            }
            announce();
        };
    }

    /** Returns whether somebody has asked for the stage. */
    public final boolean hasStage() {
        return HOME.getVolatile(this) instanceof Watchers watchers && watchers.isHandedOut();
    }

    /** Completes the stage, if there is one and the task has ended. That may run user code. */
    public final void announce() {
        if (HOME.getVolatile(this) instanceof Watchers watchers) {
            watchers.announce();
        }
    }

    /** Reads what {@link #execute} will, to bring it into the cache. The result means nothing. */
    public final int prefetch() {
        return state + (payload instanceof Task ? 1 : 0);
    }

    /** Returns the pool or group that holds this task. */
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
        return "Job[" + outcome().name().toLowerCase(Locale.ROOT) + "]";
    }

    private static boolean isWaiting(int state) {
        return state == WAITING_TO_CALL || state == WAITING_TO_RUN;
    }

    /** Finds a field that the maker of the lookup can see. */
    protected static VarHandle field(MethodHandles.Lookup lookup, Class<?> holder, String name, Class<?> type) {
        try {
            return lookup.findVarHandle(holder, name, type);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("No field " + name, e);
        }
    }
}
