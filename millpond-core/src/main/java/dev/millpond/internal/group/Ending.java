package dev.millpond.internal.group;

import dev.millpond.internal.lock.Mutex;
import dev.millpond.internal.task.Outcome;
import dev.millpond.internal.timer.TimerNode;
import dev.millpond.internal.worker.Discards;
import dev.millpond.internal.worker.Engine;
import dev.millpond.internal.worker.Stop;
import java.util.List;

/**
 * A group's way from open to terminated.
 *
 * <p><b>Invariant.</b> A stop closes a node and all below it under one hold of the lock, so a submission is refused or is
 * among what the stop finds. A closed node terminates when it holds nothing and its children have terminated, after its
 * resource is closed. Whoever lowers a count calls {@link #review} before unlocking, so that moment is never missed.
 */
public final class Ending {
    private Ending() {}

    /** Closes a node and all below it, and returns what that discards. */
    public static List<Discards.Item> stop(Node node, Stop stop) {
        Engine engine = node.engine();
        Discards discards = new Discards(engine, false);
        Runnable stopTrees = () -> Tree.visit(node, nodes -> stopTree(node, nodes, stop, discards));
        if (node.isRoot()) {
            engine.lifecycle.stop(stop, discards, stopTrees);
        } else {
            stopTrees.run();
            discards.count();
        }
        engine.callWorkerOrLog();
        return discards.announce();
    }

    /** Discards what is pending in a node and all below it, and leaves them open. */
    public static List<Discards.Item> discardPending(Node from) {
        Engine engine = from.engine();
        Discards discards = new Discards(engine, true);
        if (from.isRoot()) {
            engine.lifecycle.discardPending(discards);
        }
        Tree.visit(from, nodes -> {
            for (Node node : nodes) {
                Dismissal.applyToMembers(node, Source.State.OPEN, true, discards);
                discard(node, node.removeIf(entry -> true), discards);
                Dispatch.enlist(node);
            }
            reviewAll(nodes);
        });
        discards.count();
        return discards.announce();
    }

    private static void stopTree(Node from, List<Node> nodes, Stop stop, Discards discards) {
        for (Node node : nodes) {
            if (node.phase == Node.OPEN) {
                node.phase = Node.CLOSING;
                node.paused = false;
            }
            if ((node != from || node.isRoot()) && !node.awaited && !node.isTerminated()) {
                node.awaited = true;
                countClosing(node, 1);
            }
            node.forced |= stop.interrupts();
            Dismissal.applyToMembers(node, Source.State.CLOSED_WITH_GROUP, stop.discardsAll(), discards);
            if (node.members != null && !stop.discardsAll() && stop.cutoff() != TimerNode.NEVER) {
                node.members.all.forEach(source -> source.cutOff(stop.cutoff(), discards));
            }
            discard(node, node.removeIf(stop::discardsPending), discards);
            if (node.agenda != null) {
                List<Member> disarmed = node.agenda.disarmIf(stop::discardsArmed);
                node.countPending(0, 0, -disarmed.size());
                discard(node, disarmed, discards);
            }
        }
        for (Node node : nodes) {
            for (Occupant runner = node.runners; runner != null && stop.interrupts(); runner = runner.next) {
                runner.stop(discards);
            }
            Waiters.wakeAll(node.awaitingRoom);
            Dispatch.run(node);
        }
        for (Node above = nodes.get(0).up(); above != null; above = above.up()) {
            Waiters.wakeAll(above.awaitingRoom);
        }
        reviewAll(nodes);
    }

    private static void discard(Node node, List<? extends Runnable> entries, Discards discards) {
        int cancelled = 0;
        for (Runnable entry : entries) {
            cancelled += discards.add(node, entry) ? 1 : 0;
        }
        Counts.add(node, Outcome.CANCELLED, cancelled);
    }

    private static void reviewAll(List<Node> nodes) {
        for (int index = nodes.size() - 1; index >= 0; index--) {
            review(nodes.get(index));
        }
    }

    /** Does whatever follows from a node's holding less than before. The caller holds the lock. */
    static void review(Node from) {
        if (from.line != null && from.line.size() == 0 && from.runners == null) {
            from.line = null;
        }
        if (from.agenda != null && from.runners == null && from.agenda.isEmpty()) {
            from.agenda = null;
        }
        for (Node node = from; node != null; node = node.up()) {
            Waiters.wakeFirst(node.awaitingRoom);
            if (node.held && !needsHold(node)) {
                node.held = false;
                node.engine().supervisor.letGo(node);
            }
            if (node.isIdle()) {
                Waiters.wakeAll(node.awaitingRest);
                if (node.phase == Node.CLOSING
                        && node.armed == 0
                        && (node.children == null || node.children.closing == 0)) {
                    conclude(node);
                }
            }
        }
    }

    /**
     * Returns whether a node takes a channel's completion, as a pool's own does for as long as the pool lives. One that has been forced
     * to stop takes them only while objects wait for some, or a chain of handlers could keep it going. The caller holds the lock.
     */
    static boolean prolong(Node node) {
        if (node.forced && (node.isRoot() ? node.engine().underway.isNone() : node.inFlight == 0)) {
            return false;
        }
        if (node.isRoot() && node.isTerminated() && node.engine().crew.unlessEnded(() -> countClosing(node, 1))) {
            node.phase = Node.CLOSING;
        }
        return node.phase <= Node.CLOSING;
    }

    /** A paused group's tasks, and what objects expect, are in no queue of the pool's, and virtual threads do not keep a JVM alive. */
    static void holdIfNeeded(Node node) {
        if (!node.held && needsHold(node)) {
            node.engine().supervisor.hold(node);
            node.held = true;
        }
    }

    private static boolean needsHold(Node node) {
        return ((node.paused || node.rules.virtual()) && !node.isIdle())
                || (node.members != null && node.members.expected > 0);
    }

    private static void conclude(Node node) {
        Rules rules = node.rules;
        if (rules.pinned() != null) {
            rules.pinned().dismiss(() -> closeResource(node));
        } else if (rules.resource() != null) {
            node.engine().errands.post(node, () -> closeResource(node));
        } else {
            terminate(node);
            return;
        }
        node.phase = Node.CLOSING_RESOURCE;
    }

    private static void closeResource(Node node) {
        AutoCloseable resource = node.rules.resource();
        if (resource != null) {
            try {
                resource.close();
            } catch (Throwable failure) {
                node.report(null, "closing its resource", failure);
            }
            node.engine().kept.remove(node);
        }
        Mutex lock = node.lock();
        try {
            terminate(node);
            review(node);
        } finally {
            lock.unlock();
        }
    }

    private static void terminate(Node node) {
        node.phase = Node.TERMINATED;
        Waiters.wakeAll(node.awaitingRest);
        if (node.awaited) {
            countClosing(node, -1);
        }
    }

    /** The root may have another lock than its children, so the pool waits for them itself. */
    private static void countClosing(Node node, int change) {
        Node parent = node.parent;
        if (parent != null && !parent.isRoot() && parent.children != null) {
            parent.children.closing += change;
        } else {
            node.engine().lifecycle.countClosingGroups(change);
        }
    }
}
