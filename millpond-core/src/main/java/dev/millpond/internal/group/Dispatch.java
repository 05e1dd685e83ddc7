package dev.millpond.internal.group;

import static dev.millpond.internal.group.Turnstile.ABSENT;

import dev.millpond.internal.worker.Engine;

/**
 * Places runners for a tree's pending callbacks. Every method needs the tree's lock.
 *
 * <p><b>Invariant.</b> A node <i>wants</i> a runner if it is not paused, is below its limit, and has callbacks with no runner on
 * the way or a child that wants one. A node that wants one is in its parent's turnstile, at the best priority that waits in it,
 * and the top of a tree never does when the lock is released. A runner holds a place in its node and in all above, from being
 * placed until its turn ends.
 *
 * <p>One runner on the way is enough, since it places the next before it runs anything.
 */
final class Dispatch {
    /** Virtual threads take long to arrive, and cost little. */
    private static final int VIRTUAL_THREADS_AHEAD = 64;

    private Dispatch() {}

    /** Places the runners that a change to this node allows. Returns whether any of them needs a worker called. */
    static boolean run(Node changed) {
        boolean needsWorker = false;
        if (lacksRunner(changed) && hasClearWay(changed)) {
            place(changed);
            needsWorker = changed.rules.usesWorkers();
        }
        Node top = enlist(changed);
        needsWorker |= top.children != null && Inversion.resolve(changed);
        while (wantedRank(top) != ABSENT) {
            Node node = descend(top);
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
        for (Node node = from; node != null; node = node.up()) {
            if (!hasPlace(node)) {
                return false;
            }
        }
        return !from.rules.usesWorkers() || from.engine().hasUnclaimedWorker();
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

    /** Returns whether a runner that has begun may still use its places. */
    static boolean mayKeepPlaces(Node from) {
        Node node = from;
        while (node != null && !node.paused && node.running <= node.limit) {
            node = node.up();
        }
        return node == null;
    }

    /** Returns whether a runner may keep its places for another callback: nobody waits for one, and the rules allow it. */
    static boolean mayGoOn(Node from) {
        for (Node node = from; node != null; node = node.up()) {
            if (node.paused
                    || node.running > node.limit
                    || (node.children != null && !node.children.turnstile.isEmpty())) {
                return false;
            }
        }
        return true;
    }

    /** Places a runner that is to wait for a worker at a higher priority than its own. Its places must have just been freed. */
    static void placeAhead(Node leaf, int rank) {
        Runner runner = new Runner(leaf);
        leaf.engine().backlog.place(runner, rank);
        reserve(runner);
    }

    /** Gives back the places that were kept for a runner. */
    static void unreserve(Runner runner) {
        runner.isReserved = false;
        Inversion.forget(runner);
        countReserved(runner.node, -1);
    }

    /** Moves a node, and those above it, to where they belong in the turnstiles. Returns the top. */
    static Node enlist(Node from) {
        for (Node node = from; ; ) {
            if (node.children != null) {
                Turnstile own = node.children.turnstile;
                own.ownersRank = own.move(node, own.ownersRank, lacksRunner(node) ? node.rules.rank() : ABSENT);
            }
            if (node.paused) {
                Ending.holdIfNeeded(node);
            }
            Node up = node.up();
            if (up == null || up.children == null) {
                return node;
            }
            node.rankInTurnstile = up.children.turnstile.move(node, node.rankInTurnstile, wantedRank(node));
            node = up;
        }
    }

    /** Returns whether a node would pass straight through the turnstiles, which it can then be spared. */
    private static boolean hasClearWay(Node from) {
        for (Node node = from; node != null; node = node.up()) {
            if (!hasPlace(node) || (node.children != null && !node.children.turnstile.isEmpty())) {
                return false;
            }
        }
        return true;
    }

    /** Follows the turnstiles down to whoever is next. */
    private static Node descend(Node top) {
        Node node = top;
        while (hasPlace(node) && node.children != null && !node.children.turnstile.isEmpty()) {
            Turnstile turnstile = node.children.turnstile;
            Node next = turnstile.take();
            if (next == node) {
                turnstile.ownersRank = ABSENT;
                break;
            }
            next.rankInTurnstile = ABSENT;
            node = next;
        }
        return node;
    }

    private static int wantedRank(Node node) {
        if (!hasPlace(node)) {
            return ABSENT;
        }
        int own = lacksRunner(node) ? node.rules.rank() : ABSENT;
        return node.children == null ? own : Math.min(own, node.children.turnstile.bestRank());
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

    /** If this throws, no place has been taken. The runner cannot begin before the lock is released. */
    private static void place(Node leaf) {
        Rules rules = leaf.rules;
        Engine engine = rules.engine();
        Runner runner = Runner.of(leaf);
        if (rules.pinned() != null) {
            rules.pinned().hand(runner);
        } else if (rules.virtual()) {
            Ending.holdIfNeeded(leaf);
            Thread thread = engine.settings.threads().virtual(runner::visit, leaf.name());
            thread.start();
            engine.clock.followVirtual(thread);
        } else {
            runner.isPromised = leaf.tightestCapacity() == 0;
            engine.backlog.place(runner, Inversion.rankFor(runner));
            if (runner.isPromised) {
                engine.promisedWorkers.incrementAndGet();
            }
        }
        reserve(runner);
    }

    private static void reserve(Runner runner) {
        runner.isReserved = true;
        countReserved(runner.node, 1);
    }

    private static void countReserved(Node leaf, int change) {
        leaf.placed += change;
        for (Node node = leaf; node != null; node = node.up()) {
            node.reserved += change;
        }
    }
}
