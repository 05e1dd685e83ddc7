package dev.millpond.internal.worker;

import dev.millpond.internal.task.Task;
import dev.millpond.internal.timer.TimerNode;

/** Where the engine's own tasks go, and who must hear of them, once the pool has a rule. */
public interface Diversion {
    /** As {@link Owner#takeDue}. */
    void takeDue(TimerNode timer);

    /** As {@link Owner#runInside}. */
    boolean runInside(Seat seat, Task task) throws InterruptedException;

    /** Hears that a task has ended without starting. */
    void noteDeadEntry();

    /** Hears that a worker has come out of the tasks that it took from a lane. */
    void noteFree(Seat seat);
}
