package dev.millpond.internal.worker;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.millpond.internal.task.Task;
import dev.millpond.internal.timer.TimerNode;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/**
 * Keeps a worker that waits for a task of its own pool from waiting for ever. While the pool can grow, another worker
 * takes its place. When it cannot, the waiter runs that task itself, and no other.
 *
 * <p>The pool may fill up after the waiter has parked. So until the task starts, the waiter looks again now and then,
 * which needs no protocol between it and the pool.
 */
public final class NestedWaits {
    private static final long FIRST_PAUSE_NANOS = 1_000_000;
    private static final long LONGEST_PAUSE_NANOS = 32_000_000;

    /** Calls this deep take more stack than starting and ending a task does. */
    private static final int RESERVED_FRAMES = 400;

    private final Engine engine;

    NestedWaits(Engine engine) {
        this.engine = engine;
    }

    /** Returns whether the caller is one of the pool's workers. */
    public boolean isNested() {
        return engine.totals.ofCurrentThread() != null;
    }

    /**
     * Returns when the latch is open, or when none of the tasks is waiting to start. On a thread that is not one of the
     * pool's workers it returns at once.
     */
    public void awaitStart(List<? extends Task> tasks, CountDownLatch done) throws InterruptedException {
        Tally tally = engine.totals.ofCurrentThread();
        if (tally == null) {
            return;
        }
        long pause = FIRST_PAUSE_NANOS;
        for (Task task : tasks) {
            while (done.getCount() > 0 && task.isUnstarted() && !runIfExhausted(tally, task)) {
                standAside(tally, done, Math.max(pause, nanosUntilDue(task)));
                pause = Math.min(2 * pause, LONGEST_PAUSE_NANOS);
            }
        }
    }

    /** Runs the task if the caller is a worker and no other could. Returns whether the task has then ended. */
    boolean runIfExhausted(Task task) throws InterruptedException {
        Tally tally = engine.idlers.isExhausted() ? engine.totals.ofCurrentThread() : null;
        return tally != null && task.isUnstarted() && runIfExhausted(tally, task) && task.isDone();
    }

    private boolean runIfExhausted(Tally tally, Task task) throws InterruptedException {
        if (engine.backlog.keepsOrder()) {
            throw new IllegalStateException(engine.label() + " has one thread, which runs its tasks in order, so a task"
                    + " cannot wait for a later one; use the job's stage(), or allow more threads");
        }
        if (!engine.idlers.isExhausted() || task.isPeriodic() || nanosUntilDue(task) > 0) {
            return false;
        }
        // If the stack is to overflow, it must do so in the waiter, and not between starting the task and ending it.
        reserveStack(RESERVED_FRAMES);
        tally.nesting.enter(task);
        try {
            tally.count(task.execute(tally.number));
        } finally {
            tally.nesting.leave();
            if (engine.lifecycle.isStopping()) {
                Thread.currentThread().interrupt();
            }
        }
        if (!(task instanceof TimerNode timer && engine.disarm(timer, false))) {
            engine.backlog.noteDeadEntry();
        }
        return true;
    }

    private void standAside(Tally tally, CountDownLatch done, long nanos) throws InterruptedException {
        reserveStack(RESERVED_FRAMES);
        engine.idlers.change(Headcount.START_WAITING);
        tally.nesting.setWaiting(true);
        try {
            engine.callWorkerIfWorkWaits();
            var unused = done.await(nanos, NANOSECONDS);
        } finally {
            tally.nesting.setWaiting(false);
            engine.changeHeadcount(Headcount.STOP_WAITING);
        }
    }

    private long nanosUntilDue(Task task) {
        return task instanceof TimerNode timer ? timer.deadline() - engine.now() : 0;
    }

    private static int reserveStack(int frames) {
        return frames == 0 ? 0 : reserveStack(frames - 1) + 1;
    }
}
