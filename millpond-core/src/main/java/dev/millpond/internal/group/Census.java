package dev.millpond.internal.group;

import dev.millpond.internal.lock.Mutex;
import dev.millpond.internal.task.Task;
import dev.millpond.internal.worker.Engine;
import dev.millpond.internal.worker.Frame;
import dev.millpond.internal.worker.Owner;
import dev.millpond.internal.worker.Seat;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks into a group and those below it. */
public final class Census {
    /** A group's counts at one moment. */
    public record Figures(
            long accepted,
            int pending,
            int scheduled,
            int running,
            int threads,
            long failed,
            long cancelled,
            long expired,
            long refused) {}

    /** An entry of a queue, and whose it is. If it is running and has a thread, that too. */
    public record Sighting(
            Owner owner, Object entry, @Nullable Thread thread) {}

    private Census() {}

    /** Counts a node other than the root, whose counts are the engine's. */
    public static Figures count(Node top) {
        Mutex lock = top.lock();
        try {
            int followUps = 0;
            int running = 0;
            for (Node node : Tree.below(top, Steering.NOTHING)) {
                node.settle();
                followUps += node.agenda == null ? 0 : node.agenda.followUps.size();
                for (Runner runner = node.runners; runner != null; runner = runner.next) {
                    running += runner.entry() instanceof Agenda.FollowUp ? 0 : 1;
                }
            }
            Counts counts = top.counts == null ? new Counts() : top.counts;
            return new Figures(
                    top.accepted,
                    top.queued + top.due - followUps,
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

    /** Returns the callbacks that are running. */
    public static List<Sighting> running(Node from) {
        List<Sighting> running = new ArrayList<>();
        Tree.visit(from, nodes -> {
            for (Node node : nodes) {
                for (Runner runner = node.runners; runner != null; runner = runner.next) {
                    sight(runner, runner.seat, running);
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
        return running;
    }

    private static boolean isLive(Runnable entry) {
        return !(entry instanceof Task task) || task.isUnstarted();
    }

    private static void sight(Frame frame, @Nullable Seat seat, List<Sighting> sightings) {
        Object entry = frame.entry();
        if (entry != null) {
            sightings.add(new Sighting(frame.owner, entry, seat == null ? null : seat.thread));
        }
    }

    /** Returns the pending task that is next in line. */
    public static @Nullable Sighting peek(Node from) {
        Engine engine = from.engine();
        Runnable direct = from.isRoot() ? engine.backlog.peek(Census::isLive) : null;
        if (direct != null) {
            return new Sighting(engine, direct, null);
        }
        Mutex lock = from.lock();
        try {
            Sighting first = peekAlongTurnstiles(from);
            if (first != null) {
                return first;
            }
        } finally {
            lock.unlock();
        }
        // The tasks that are left have runners on the way, or wait at a limit or a pause further down.
        List<Sighting> heads = new ArrayList<>();
        Tree.visit(
                from,
                nodes -> nodes.forEach(node -> {
                    Runnable next = next(node);
                    if (next != null) {
                        heads.add(new Sighting(node, next, null));
                    }
                }));
        return heads.stream()
                .min(Comparator.comparingInt(head -> ((Node) head.owner()).rules.rank()))
                .orElse(null);
    }

    private static @Nullable Sighting peekAlongTurnstiles(Node top) {
        Node node = top;
        while (node.children != null && !node.children.turnstile.isEmpty()) {
            Node first = node.children.turnstile.first();
            if (first == node) {
                break;
            }
            node = first;
        }
        Runnable next = node == top && node.children != null && node.children.turnstile.isEmpty() ? null : next(node);
        return next == null ? null : new Sighting(node, next, null);
    }

    /** Returns the next of a node's own tasks. The caller holds the lock. */
    static @Nullable Runnable next(Node node) {
        Agenda agenda = node.agenda;
        Runnable timer = agenda == null ? null : agenda.first(Census::isLive);
        if (agenda != null && timer != null && agenda.hasNextTurn) {
            return timer;
        }
        Runnable submission = node.line == null ? null : node.line.first(Census::isLive);
        return submission == null ? timer : submission;
    }
}
