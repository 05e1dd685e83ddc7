package dev.millpond.internal.group;

import dev.millpond.internal.worker.Engine;

/**
 * Places runners for a tree's pending callbacks. Every method needs the tree's lock.
 *
 * <p><b>Invariant.</b> A node <i>wants</i> a runner if it is not paused, is below its limit, and has callbacks with no runner
 * on the way or a child that wants one. A node that wants one is in its parent's turnstile, and the top of a tree never
 * does when the lock is released. A runner holds a place in its node and in all above, from being placed until its turn ends.
 *
 * <p>One runner on the way is enough, since it places the next before it runs anything.
 */
final class Dispatch {
    /** Virtual threads take long to arrive, and cost little. */
    private static final int VIRTUAL_THREADS_AHEAD = 64;

    private Dispatch() {}

    /** Places the runners that a change to this node allows. Returns whether any of them needs a worker called. */
    static boolean run(Node changed) {
        Node top = enlist(changed);
        boolean needsWorker = false;
        while (wants(top)) {
            Node node = top;
            while (node.children != null && !node.children.turnstile.isEmpty()) {
                Turnstile turnstile = node.children.turnstile;
                Node next = turnstile.take();
                if (next == node) {
                    turnstile.holdsOwner = false;
                    break;
                }
                next.inTurnstile = false;
                node = next;
                if (!hasPlace(node)) {
                    break;
                }
            }
            try {
                if (hasPlace(node) && lacksRunner(node)) {
                    place(node);
                    needsWorker |= node.rules.usesWorkers();
                }
            } finally {
                enlist(node);
            }
        }
        return needsWorker;
    }

    /** Returns whether one more task of this node would find a place under every limit, and a thread. */
    static boolean canStartAtOnce(Node from) {
        Node top = from;
        for (Node node = from; node != null; node = node.up()) {
            if (!hasPlace(node)) {
                return false;
            }
            top = node;
        }
        Engine engine = from.engine();
        return !from.rules.usesWorkers()
                || engine.totals.busyWorkers() + top.reserved < engine.limits().max();
    }

    /** Returns whether a runner that holds places may use them, which a pause or a lowered limit forbids. */
    static boolean mayStart(Node from) {
        for (Node node = from; node != null; node = node.up()) {
            if (node.paused || node.running >= node.limit) {
                return false;
            }
        }
        return true;
    }

    /** Puts a node, and those above it, in the turnstiles where they belong. Returns the top. */
    private static Node enlist(Node from) {
        for (Node node = from; ; ) {
            Children children = node.children;
            if (children != null && !children.turnstile.holdsOwner && lacksRunner(node)) {
                children.turnstile.add(node);
                children.turnstile.holdsOwner = true;
            }
            if (node.paused) {
                Ending.holdIfNeeded(node);
            }
            Node up = node.up();
            if (up == null) {
                return node;
            }
            if (!node.inTurnstile && wants(node) && up.children != null) {
                up.children.turnstile.add(node);
                node.inTurnstile = true;
            }
            node = up;
        }
    }

    private static boolean wants(Node node) {
        return hasPlace(node) && (lacksRunner(node) || (node.children != null && !node.children.turnstile.isEmpty()));
    }

    private static boolean hasPlace(Node node) {
        return node.running + node.reserved < node.limit && !node.paused;
    }

    private static boolean lacksRunner(Node node) {
        if (node.placed >= node.ownPending()) {
            return false;
        }
        // With no capacity, each task was accepted on the promise of a place, so each has a runner at once.
        return node.placed < (node.rules.virtual() ? VIRTUAL_THREADS_AHEAD : 1) || node.tightestCapacity() == 0;
    }

    /** If this throws, nothing has changed. The runner cannot begin before the lock is released. */
    private static void place(Node leaf) {
        Runner runner = new Runner(leaf);
        Rules rules = leaf.rules;
        Engine engine = rules.engine();
        if (rules.pinned() != null) {
            rules.pinned().hand(runner);
        } else if (rules.virtual()) {
            Ending.holdIfNeeded(leaf);
            engine.settings.threads().virtual(runner::visit, leaf.name()).start();
        } else {
            engine.backlog.place(runner, rules.rank());
        }
        leaf.placed++;
        for (Node node = leaf; node != null; node = node.up()) {
            node.reserved++;
        }
    }
}
