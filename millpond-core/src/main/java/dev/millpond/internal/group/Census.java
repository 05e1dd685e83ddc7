package dev.millpond.internal.group;

import dev.millpond.internal.lock.Mutex;
import dev.millpond.internal.task.Task;
import dev.millpond.internal.worker.Errands;
import dev.millpond.internal.worker.Frame;
import dev.millpond.internal.worker.Owner;
import dev.millpond.internal.worker.Seat;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Looks into a group and those below it. */
public final class Census {
    /** A group's counts at one moment. */
    public record Figures(
            long accepted,
            long pending,
            int scheduled,
            int running,
            int threads,
            long failed,
            long cancelled,
            long expired,
            long refused) {}

    /** An entry of a queue, and whose it is. If it is running and has a thread, that too. */
    public record Sighting(
            Owner owner,
            Object entry,
            Object given,
            @Nullable Thread thread) {
        /** Returns null if there is no entry, or it has just ended. */
        static @Nullable Sighting of(Owner owner, @Nullable Object entry, @Nullable Thread thread) {
            Object given = entry instanceof Task task ? task.given() : entry;
            return entry == null || given == null ? null : new Sighting(owner, entry, given, thread);
        }
    }

    private Census() {}

    /** Counts a node other than the root, whose counts are the engine's. */
    public static Figures count(Node top) {
        Mutex lock = top.lock();
        try {
            int followUps = 0;
            long unlisted = 0;
            int running = 0;
            for (Node node : Tree.below(top, Steering.NOTHING)) {
                node.settle();
                unlisted += node.members == null ? 0 : node.members.unlisted;
                followUps += node.agenda == null ? 0 : node.agenda.followUps.size();
                for (Occupant runner = node.runners; runner != null; runner = runner.next) {
                    running += runner.entry() instanceof Agenda.FollowUp ? 0 : 1;
                }
            }
            Counts counts = top.counts == null ? new Counts() : top.counts;
            return new Figures(
                    top.accepted,
                    top.queued + top.due + unlisted - followUps,
                    top.armed,
                    running,
                    top.running,
                    counts.failed,
                    counts.cancelled,
                    counts.expired,
                    counts.refused);
        } finally {
            lock.unlock();
        }
    }

    /** Returns the callbacks that are running, and the objects with I/O in flight or callbacks that no discard takes. */
    public static List<Sighting> running(Node from) {
        List<Sighting> running = new ArrayList<>();
        List<Node> withErrands = new ArrayList<>();
        Tree.visit(from, nodes -> {
            for (Node node : nodes) {
                if (node.phase == Node.CLOSING_RESOURCE || node.expiring > 0) {
                    withErrands.add(node);
                }
                for (Occupant runner = node.runners; runner != null; runner = runner.next) {
                    sight(runner, runner.seat, running);
                }
                if (node.members != null) {
                    sightIo(node, node.members, running);
                }
            }
        });
        for (Seat seat : from.engine().seats.all()) {
            for (Frame frame = seat.frame(); frame != null; frame = frame.outer()) {
                if (!(frame instanceof Runner) && from.owns(frame)) {
                    sight(frame, seat, running);
                }
            }
        }
        if (running.isEmpty() && !withErrands.isEmpty()) {
            running.add(new Sighting(withErrands.get(withErrands.size() - 1), Errands.NAME, Errands.NAME, null));
        }
        return running;
    }

    private static void sightIo(Node node, Members members, List<Sighting> sightings) {
        members.all.forEach(source -> {
            if (source.inFlight > 0) {
                sightings.add(new Sighting(node, source, source, null));
            }
        });
        members.ready.forEach(call -> {
            if (call.source.inFlight == 0 && !call.source.allowsDiscard()) {
                sightings.add(new Sighting(node, call, call, null));
            }
        });
    }

    private static void sight(Frame frame, @Nullable Seat seat, List<Sighting> sightings) {
        Object entry = frame.entry();
        Thread thread = seat == null ? null : seat.thread;
        if (entry != null) {
            // A job that has ended is listed all the same: its stages may be running, or its thread may have taken the
            // next.
            sightings.add(Objects.requireNonNullElse(
                    Sighting.of(frame.owner, entry, thread), new Sighting(frame.owner, entry, entry, thread)));
        }
    }
}
