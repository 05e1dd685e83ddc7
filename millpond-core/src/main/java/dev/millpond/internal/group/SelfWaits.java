package dev.millpond.internal.group;

import dev.millpond.internal.worker.Frame;
import dev.millpond.internal.worker.Seat;
import java.util.concurrent.atomic.AtomicBoolean;

/** Tells when a wait for a group would be a wait for the calling thread itself. */
public final class SelfWaits {
    private SelfWaits() {}

    /** Returns whether the caller is inside a callback of the node or of one below it, however deep in waits. */
    public static boolean isInside(Node node) {
        Seat seat = node.engine().seats.current();
        for (Frame frame = seat == null ? null : seat.frame(); frame != null; frame = frame.outer()) {
            if (node.owns(frame)) {
                return true;
            }
        }
        return false;
    }

    /** Returns whether the caller is inside a callback that the object's drains wait for. */
    @SuppressWarnings("ReferenceEquality")
    static boolean isInside(Source source) {
        Seat seat = source.node.engine().seats.current();
        for (Frame frame = seat == null ? null : seat.frame(); frame != null; frame = frame.outer()) {
            if (frame instanceof Occupant occupant && occupant.source == source) {
                return true;
            }
        }
        return false;
    }

    /** Returns whether the node's tasks need the caller's thread, or its place in a loop. */
    static boolean holdsUp(Node node) {
        Seat seat = node.engine().seats.current();
        if (seat == null) {
            return false;
        }
        for (Node above = Borrowing.lowestShared(node, seat); above != null; above = above.up()) {
            if (above.limit == 1) {
                return true;
            }
        }
        return seat.isWorker()
                && node.rules.usesWorkers()
                && node.engine().limits().max() == 1;
    }

    /** Returns whether the caller holds up a task that is pending in the node or below it, or if asked, one that is armed. */
    public static boolean holdsUpTasks(Node from, boolean armedToo) {
        AtomicBoolean found = new AtomicBoolean();
        Seat seat = from.engine().seats.current();
        if (seat != null) {
            Tree.visit(
                    from,
                    nodes -> nodes.forEach(node -> {
                        boolean hasTasks = node.ownPending() > 0
                                || (node.members != null && node.members.inFlight > 0)
                                || (armedToo && node.agenda != null && !node.agenda.isEmpty());
                        boolean needsOnlyWorker =
                                node.expiring > 0 && node.engine().backlog.keepsOrder() && seat.isWorker();
                        found.compareAndSet(false, needsOnlyWorker || (hasTasks && holdsUp(node)));
                    }));
        }
        return found.get();
    }
}
