package dev.millpond.internal.worker;

import dev.millpond.internal.task.Task;
import dev.millpond.internal.timer.TimerNode;

/**
 * How hard to stop a pool or a group. Every stop refuses new tasks and ends the periodic ones.
 *
 * @param cutoff delayed tasks that are due after this time are discarded; if it is negative, all unstarted tasks are
 * @param interrupts whether running tasks are interrupted
 */
public record Stop(long cutoff, boolean interrupts) {
    public static final Stop ORDERLY = new Stop(TimerNode.NEVER, false);
    public static final Stop DISCARDING = new Stop(-1, false);
    public static final Stop NOW = new Stop(-1, true);

    public boolean discardsAll() {
        return cutoff < 0;
    }

    public boolean discardsPending(Runnable entry) {
        return discardsAll() || (entry instanceof Task task && task.isPeriodic());
    }

    public boolean discardsArmed(TimerNode timer) {
        return timer.isPeriodic() || timer.deadline() > cutoff;
    }
}
