package dev.millpond.internal.group;

import dev.millpond.internal.task.Task;
import dev.millpond.internal.worker.Discards;
import org.jspecify.annotations.Nullable;

/** What a {@link Dispenser} asks of its queue. The defaults are those of one that has no tasks. All but {@link #sceneOf} are called under the guard. */
public abstract class QueueOwner extends Source {
    QueueOwner(Home home, Object callback) {
        super(home, callback);
    }

    /** Returns whether {@link #claim} may find a task. */
    protected boolean hasStartable() {
        return false;
    }

    /** Returns how many tasks are in line to start. */
    protected int readyCount() {
        return 0;
    }

    /** Returns whether drains must wait for a task that cannot start until its time comes. */
    protected boolean awaitsTime() {
        return false;
    }

    /** Takes the next task, if there is one, and leaves in the shift what {@link #release} is to be given. */
    protected @Nullable Runnable claim(Shift shift) {
        return null;
    }

    /**
     * Lists the tasks that {@link #release} and {@link #claim} in turn would give next, and returns how many. From then on, whatever could change
     * that, or depends on whether they have started, must {@link Dispenser#recall} first.
     */
    protected int foresee(Object held, @Nullable Runnable[] tasks) {
        return 0;
    }

    /** Hears that a task which was claimed has ended. If this throws, it is called again. */
    protected void release(Object held) {}

    /** Ends what only an open source can hold. */
    protected abstract void windUp(Discards discards);

    /** Discards the tasks that are pending, or if the source is closed, all that have not started. */
    protected void discard(Discards discards) {}

    /** Discards the tasks that cannot start by the given time. */
    protected void discardAfter(long time, Discards discards) {}

    /** Hears from a shift that is about to claim a task. */
    protected abstract void catchUp(long now);

    /** Tidies up before the guard is released, and returns what remains to be done without it. */
    protected abstract @Nullable Runnable beforeLeaving();

    /** Forgets a task that was cancelled before it started. It may have been claimed. */
    protected abstract void forgetCancelled(Task task);

    /** Returns whether a task waits here, and could be kept from starting by a wait for it. */
    protected boolean holds(Task task) {
        return false;
    }

    /** Returns whether a task that has not started must wait for the one that a shift holds. */
    protected boolean waitsBehind(Task task, Object held) {
        return false;
    }

    /** Returns whether no task can start until one that runs has ended, and a shift's is among those. */
    protected boolean fillsOwnLimit(Object held) {
        return false;
    }

    /** Returns what was given to {@link Task#execute} for a task that is no {@link Member}. */
    protected @Nullable Object sceneOf(Task task) {
        return null;
    }
}
