package dev.millpond.internal.group;

import dev.millpond.internal.group.Census.Sighting;
import dev.millpond.internal.task.Task;
import dev.millpond.internal.worker.Engine;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the pending task that is next in line. */
public final class Peek {
    /** A node's first task. One whose runner is on the way comes before one that is next at the turnstiles, and that before the rest. */
    private record Head(Node node, Runnable entry, boolean unplaced, boolean behind) {}

    private static final Comparator<Head> SOONEST = Comparator.comparing(Head::unplaced)
            .thenComparing(Head::behind)
            .thenComparingInt(head -> head.node.rules.rank());

    private Peek() {}

    /** Looks at a node and all below it. Returns null only if nothing is pending. */
    public static @Nullable Sighting next(Node from) {
        Engine engine = from.engine();
        while (true) {
            Runnable direct = from.isRoot() ? engine.backlog.peek(Peek::isLive) : null;
            Head head = direct == null ? soonest(from) : new Head(from, direct, false, false);
            Sighting seen = head == null ? null : Sighting.of(head.node, head.entry, null);
            if (head == null || seen != null) {
                return seen;
            }
        }
    }

    private static @Nullable Head soonest(Node from) {
        List<Head> heads = new ArrayList<>();
        Tree.visit(from, nodes -> {
            Node first = firstAtTurnstiles(nodes.get(0));
            for (Node node : nodes) {
                Runnable next = ownNext(node);
                if (next != null) {
                    heads.add(new Head(node, next, node.placed == 0, node.placed == 0 && node != first));
                }
            }
        });
        return heads.stream().min(SOONEST).orElse(null);
    }

    private static Node firstAtTurnstiles(Node top) {
        Node node = top;
        while (node.children != null && !node.children.turnstile.isEmpty() && node.children.turnstile.first() != node) {
            node = node.children.turnstile.first();
        }
        return node;
    }

    /** Returns the next of a node's own tasks. The caller holds the lock. */
    static @Nullable Runnable ownNext(Node node) {
        Members members = node.members;
        Runnable call = members == null ? null : members.ready.first();
        Runnable other = members != null && call != null && members.hasNextTurn ? null : nextTaskOrTimer(node);
        return other == null ? call : other;
    }

    private static @Nullable Runnable nextTaskOrTimer(Node node) {
        Agenda agenda = node.agenda;
        Runnable timer = agenda == null ? null : agenda.first(Peek::isLive);
        if (agenda != null && timer != null && agenda.hasNextTurn) {
            return timer;
        }
        Runnable submission = node.line == null ? null : node.line.first(Peek::isLive);
        return submission == null ? timer : submission;
    }

    private static boolean isLive(Runnable entry) {
        return !(entry instanceof Task task) || task.isUnstarted();
    }
}
