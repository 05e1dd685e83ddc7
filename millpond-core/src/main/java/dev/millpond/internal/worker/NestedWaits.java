package dev.millpond.internal.worker;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.millpond.internal.task.Task;
import dev.millpond.internal.timer.TimerNode;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/**
 * Keeps a callback that waits for a task of its own pool from waiting for ever. While the pool can grow, another worker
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

    /**
     * Returns when the latch is open, or when none of the tasks is waiting to start. On a thread that runs none of the
     * pool's callbacks it returns at once.
     */
    public void awaitStart(List<? extends Task> tasks, CountDownLatch done) throws InterruptedException {
        Seat seat = engine.seats.current();
        if (seat == null) {
            return;
        }
        boolean awaitedBefore = seat.awaitsStart;
        seat.awaitsStart = true;
        try {
            awaitStart(seat, tasks, done);
        } finally {
            seat.awaitsStart = awaitedBefore;
        }
    }

    private void awaitStart(Seat seat, List<? extends Task> tasks, CountDownLatch done) throws InterruptedException {
        long pause = FIRST_PAUSE_NANOS;
        for (Task task : tasks) {
            while (done.getCount() > 0 && task.isUnstarted() && !Owner.of(task).runInside(seat, task)) {
                // Only the system's clock says how long that is in real time.
                standAside(seat, done, Math.max(pause, engine.clock == Clock.SYSTEM ? nanosUntilDue(task) : 0));
                pause = Math.min(2 * pause, LONGEST_PAUSE_NANOS);
            }
        }
    }

    /** Runs the task if the caller is a callback and nobody else could. Returns whether the task has then ended. */
    public boolean runIfNobodyElseCan(Task task) throws InterruptedException {
        Seat seat = engine.seats.current();
        return seat != null && task.isUnstarted() && Owner.of(task).runInside(seat, task) && task.isDone();
    }

    /** Returns whether a task that needs a worker can get none but the waiting one. */
    public boolean isLastHope(Seat seat) {
        if (seat.isWorker() && engine.backlog.keepsOrder()) {
            throw outOfOrder(engine.label() + " has one thread", "allow more threads");
        }
        return seat.isWorker() && engine.idlers.isExhausted();
    }

    /** Returns the error for a wait that could only end by breaking an order. */
    public static IllegalStateException outOfOrder(String cause, String remedy) {
        return new IllegalStateException(cause + ", which runs its tasks in order, so a task cannot wait for a later"
                + " one; use the job's stage(), or " + remedy);
    }

    /** Runs one of the engine's own tasks. */
    boolean runInside(Seat seat, Task task) throws InterruptedException {
        if (!isLastHope(seat) || task.isPeriodic() || nanosUntilDue(task) > 0) {
            return false;
        }
        reserveStack();
        Frame frame = new Frame(engine);
        frame.entry = task;
        seat.enter(frame);
        try {
            boolean wasArmed = task instanceof TimerNode timer && engine.disarm(timer, false);
            seat.run(frame, task);
            if (!wasArmed) {
                engine.backlog.noteDeadEntry();
            }
        } finally {
            seat.leave(frame);
        }
        return true;
    }

    private void standAside(Seat seat, CountDownLatch done, long nanos) throws InterruptedException {
        reserveStack();
        seat.standAside();
        try {
            engine.callWorkerIfWorkWaits();
            var unused = done.await(nanos, NANOSECONDS);
        } finally {
            seat.comeBack();
        }
    }

    private long nanosUntilDue(Task task) {
        return task instanceof TimerNode timer ? timer.startsAt() - engine.now() : 0;
    }

    /** If the stack is to overflow, it must do so in the waiter, and not between starting a task and ending it. */
    public static void reserveStack() {
        var unused = descend(RESERVED_FRAMES);
    }

    private static int descend(int frames) {
        return frames == 0 ? 0 : descend(frames - 1) + 1;
    }
}
