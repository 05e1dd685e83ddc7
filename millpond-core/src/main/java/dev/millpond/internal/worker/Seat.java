package dev.millpond.internal.worker;

import dev.millpond.internal.task.Outcome;
import dev.millpond.internal.task.Task;
import org.jspecify.annotations.Nullable;

/**
 * A thread that runs a pool's callbacks, and the {@link Frame}s that it is in. A worker has a tally. A pinned, virtual or
 * reserve thread is a guest, and has none.
 *
 * <p><b>Invariant.</b> An interrupt reaches the thread only if it is for the innermost frame. Any other is held back until
 * its frame is the innermost again. One monitor orders that with entering and leaving.
 */
public final class Seat {
    public final Thread thread = Thread.currentThread();
    public final Lead lead;
    private final Engine engine;
    private final @Nullable Tally tally;
    private @Nullable Frame frame;
    private boolean onErrand;

    /** How many reasons the worker has to be left out of the count of awake workers. Only it writes this. */
    private volatile int aside;

    /** Whether the thread is waiting for a task to start. Only it writes this. */
    public volatile boolean awaitsStart;

    Seat(Engine engine, @Nullable Tally tally) {
        this.engine = engine;
        this.tally = tally;
        this.lead = new Lead(engine.settings.tuning().processors());
    }

    public boolean isWorker() {
        return tally != null;
    }

    /** Returns whether this is a worker that is taking tasks from a lane. */
    public synchronized boolean isBusyWithLane() {

        Frame outermost = frame;
        while (outermost != null && outermost.outer != null) {
            outermost = outermost.outer;
        }
        return tally != null && outermost != null && !(outermost instanceof Turn);
    }

    /** Returns the innermost frame. Another thread may get one that is out of date. */
    public @Nullable Frame frame() {
        return frame;
    }

    /** Sets the outermost frame, or with null, leaves it. */
    public void setFrame(@Nullable Frame outermost) {
        frame = outermost;
    }

    /** Tells sizing whether the thread is inside callbacks. */
    public void setBusy(boolean busy) {
        if (tally != null) {
            tally.setBusy(busy);
        }
    }

    /** Runs a queue's entry and counts it. Returns how that ended it, if it did. */
    public @Nullable Outcome run(Frame in, Runnable entry) {
        Tally own = tally;
        Outcome outcome = run(in, entry, own == null ? 0 : own.number);
        if (own != null) {
            own.count(outcome);
        } else if (outcome != null) {
            engine.totals.count(outcome, 1);
        }
        return outcome;
    }

    static @Nullable Outcome run(Frame in, Runnable entry, int number) {
        Outcome outcome = entry instanceof Task task ? task.execute(number, in) : runPlain(in, entry);
        // For a job too, whose stages and error handler run after its task has returned.
        in.callbackReturned();
        return outcome;
    }

    private static Outcome runPlain(Frame in, Runnable entry) {
        try {
            entry.run();
            return Outcome.COMPLETED;
        } catch (Throwable failure) {
            in.callbackReturned();
            in.owner.report(null, entry, failure);
            return Outcome.FAILED;
        }
    }

    /** Runs user code that is not a task, and that no shutdown interrupts. It never throws. */
    public void runErrand(Frame in, Runnable errand) {
        setOnErrand(true);
        try {
            errand.run();
        } catch (Throwable trouble) {
            Log.trouble(engine, "could not follow up a time-out or a close", trouble);
        } finally {
            in.callbackReturned();
            setOnErrand(false);
        }
    }

    private synchronized void setOnErrand(boolean value) {
        onErrand = value;
        Thread.interrupted();
    }

    /** Interrupts the engine's task that the thread is running, or is about to. A group interrupts its own. */
    synchronized void stopOwnTask() {
        if (!(frame instanceof Turn)) {
            stop();
        }
    }

    private void stop() {
        if (!onErrand || (frame != null && frame.outer != null)) {
            thread.interrupt();
        }
    }

    /** Interrupts a frame, or the frame of a task, now or when the frames inside it have been left. */
    public synchronized void interrupt(Object target) {
        Frame found = frame;
        while (found != null && found.outer != null && found != target && found.entry != target) {
            found = found.outer;
        }
        if (found == null || found == frame) {
            stop();
        } else {
            found.owedInterrupt = true;
        }
    }

    /** Makes a frame the innermost, unless the waiting task has been interrupted. */
    public synchronized void enter(Frame inner) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        inner.outer = frame;
        frame = inner;
    }

    /** Drops the interrupt of the innermost frame, and gives the waiting one any that it is owed. */
    public synchronized void leave(Frame inner) {
        Frame waiter = inner.outer;
        frame = waiter;
        inner.outer = null;
        Thread.interrupted();
        if ((waiter != null && waiter.owedInterrupt) || engine.lifecycle.isStopping()) {
            stop();
        }
        if (waiter != null) {
            waiter.owedInterrupt = false;
        }
    }

    /** Returns how many tasks the thread is inside. */
    synchronized int depth() {
        int depth = 0;
        for (Frame inner = frame; inner != null; inner = inner.outer) {
            depth += inner.entry == null ? 0 : 1;
        }
        return onErrand ? Math.max(0, depth - 1) : depth;
    }

    /** Returns whether the thread is inside the given task. Only the thread itself may ask. */
    public boolean isInside(Task task) {
        for (Frame inner = frame; inner != null; inner = inner.outer) {
            if (inner.entry == task) {
                return true;
            }
        }
        return false;
    }

    /** Takes a worker out of the count of those awake, so that another may be called. {@link #comeBack} must follow. */
    @SuppressWarnings("NonAtomicVolatileUpdate")
    public void standAside() {
        if (tally != null && aside++ == 0) {
            engine.idlers.change(Headcount.START_WAITING);
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate")
    public void comeBack() {
        if (tally != null && --aside == 0) {
            engine.changeHeadcount(Headcount.STOP_WAITING);
        }
    }

    boolean isAside() {
        return aside > 0;
    }
}
