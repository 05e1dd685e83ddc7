package dev.millpond;

import java.util.List;

/**
 * What a {@linkplain Group#close(java.time.Duration) bounded} or {@linkplain Group#discardAndClose cancelling} close did not let finish.
 *
 * @param discarded the tasks that will never start, or start again, once each, so every periodic one that was not running; their jobs are cancelled
 * @param running the callbacks that were still running when the close stopped waiting, with their stacks. If it is empty, no
 *     task of the group runs afterwards.
 */
public record CloseReport(List<TaskInfo> discarded, List<TaskInfo> running) {
    /**
     * Makes a report with copies of the lists.
     *
     * @param discarded the tasks that were discarded
     * @param running the callbacks that were still running
     */
    public CloseReport {
        discarded = List.copyOf(discarded);
        running = List.copyOf(running);
    }

    /**
     * Returns whether everything finished.
     *
     * @return true if nothing was discarded or left running
     */
    public boolean isClean() {
        return discarded.isEmpty() && running.isEmpty();
    }
}
