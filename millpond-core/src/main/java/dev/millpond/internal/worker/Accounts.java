package dev.millpond.internal.worker;

import dev.millpond.internal.queue.Lane;
import dev.millpond.internal.task.Outcome;

/** Sets what a pool has accepted against what has ended. No count is kept in one place, so each is a sum, and exact only at rest. */
public final class Accounts {
    private final Backlog backlog;
    private final Totals totals;

    Accounts(Backlog backlog, Totals totals) {
        this.backlog = backlog;
        this.totals = totals;
    }

    /** Returns what counts against the limit: the unfinished tasks, or their queues' size if cancels left them sparse. */
    long load() {
        // In this order a thread that is held up in between counts too few, and refuses nobody by mistake.
        long unfinished = accepted();
        for (Outcome outcome : Outcome.values()) {
            unfinished -= ended(outcome);
        }
        return Math.max(unfinished + backlog.intake.bulk(), backlog.slotsAsTasks());
    }

    /** Returns how many tasks have ever been accepted. */
    public long accepted() {
        return backlog.timers.accepted() + submitted();
    }

    /** Returns whether no task of the pool or its groups was pending or running at some moment during the call. */
    boolean isIdle() {
        // Endings first and submissions last, so that no task is missed, nor one that it has submitted.
        long ended = 0;
        for (Outcome outcome : Outcome.values()) {
            ended += totals.ended(outcome);
        }
        return backlog.timers.released() + submitted() <= ended;
    }

    private long submitted() {
        long accepted = backlog.intake.accepted();
        for (Lane lane : backlog.lanes) {
            accepted += lane.accepted();
        }
        return accepted;
    }

    /** Returns how many tasks have ended in the given way. */
    public long ended(Outcome outcome) {
        return totals.ended(outcome) + (outcome == Outcome.CANCELLED ? backlog.timers.cancelled() : 0);
    }

    /** Returns how many tasks are waiting for their time to come. */
    public long scheduled() {
        return backlog.timers.size();
    }
}
