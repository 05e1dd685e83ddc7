package dev.millpond;

import dev.millpond.internal.group.Census;
import dev.millpond.internal.group.Node;
import dev.millpond.internal.task.Outcome;
import dev.millpond.internal.worker.Accounts;
import dev.millpond.internal.worker.Engine;
import java.time.Duration;

/** Takes a {@link Snapshot}. A pool counts its tasks as they complete and derives the pending; a group does the reverse. */
final class Snapshots {
    private Snapshots() {}

    static Snapshot ofPool(Engine engine) {
        Accounts accounts = engine.backlog.accounts;
        long completed = accounts.ended(Outcome.COMPLETED);
        long failed = accounts.ended(Outcome.FAILED);
        long cancelled = accounts.ended(Outcome.CANCELLED);
        long expired = accounts.ended(Outcome.EXPIRED);
        int busy = engine.totals.busyWorkers();
        long running = engine.seats.runningTasks();
        long scheduled = accounts.scheduled();
        long accepted = accounts.accepted();
        int workers = engine.workers();
        return new Snapshot(
                Duration.ofNanos(engine.uptime()),
                workers,
                Math.min(busy, workers),
                Math.max(engine.peakWorkers(), workers),
                Math.max(0, accepted - completed - failed - cancelled - expired - scheduled - running),
                scheduled,
                accepted,
                completed,
                failed,
                cancelled,
                expired,
                engine.totals.refused());
    }

    static Snapshot ofGroup(Node node) {
        Engine engine = node.engine();
        Census.Figures group = Census.count(node);
        long unfinished = group.pending() + group.scheduled() + group.running();
        int workers = engine.workers();
        return new Snapshot(
                Duration.ofNanos(engine.uptime()),
                workers,
                group.threads(),
                Math.max(engine.peakWorkers(), workers),
                group.pending(),
                group.scheduled(),
                group.accepted(),
                Math.max(0, group.accepted() - unfinished - group.failed() - group.cancelled() - group.expired()),
                group.failed(),
                group.cancelled(),
                group.expired(),
                group.refused());
    }
}
