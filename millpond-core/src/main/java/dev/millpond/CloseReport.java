package dev.millpond;

import java.util.List;

/**
 * What a {@linkplain Group#close(java.time.Duration) bounded} or {@linkplain Group#discardAndClose cancelling} close did not let finish.
 *
 * @param discarded the tasks that will never start, or start again, once each, so every periodic one that was not running; their jobs are cancelled. An object that lost pending callbacks is here too, once.
 * @param running the callbacks that were still running when the close stopped waiting, with their stacks, and the objects with I/O in flight. If it is empty, no
 *     callback of the group runs afterwards.
 * @param closed the objects that were still open, idle ones too, once each
 */
public record CloseReport(List<TaskInfo> discarded, List<TaskInfo> running, List<CallbackSource> closed) {
    /**
     * Makes a report with copies of the lists.
     *
     * @param discarded the tasks that were discarded
     * @param running the callbacks that were still running
     * @param closed the objects that were closed
     */
    public CloseReport {
        discarded = List.copyOf(discarded);
        running = List.copyOf(running);
        closed = List.copyOf(closed);
    }

    /**
     * Returns whether everything finished.
     *
     * @return true if nothing was discarded or left running, whatever objects were closed
     */
    public boolean isClean() {
        return discarded.isEmpty() && running.isEmpty();
    }
}
