package dev.millpond.internal.group;

import dev.millpond.internal.queue.Ranking;
import java.util.Optional;

/**
 * Keeps urgent work from waiting for a place that is held by a runner of lower priority which is itself waiting for a worker.
 * If the urgent work came first, and it was the other's turn all the same, the runner takes on its priority. If it comes later,
 * the runner's place is taken back, but not twice in a row, or a trickle of urgent work would starve it. Every method needs the tree's lock.
 */
final class Inversion {
    private Inversion() {}

    /** Returns the priority at which a new runner is to wait for a worker. */
    static int rankFor(Runner runner) {
        int own = runner.node.rules.rank();
        int rank = own;
        for (Node node = runner.node; node != null; node = node.up()) {
            if (isContested(node) && node.children != null) {
                rank = Math.min(rank, node.children.turnstile.bestRank());
            }
        }
        if (rank == own && own != Ranking.HIGH && !runner.isPromised) {
            for (Node node = runner.node; node != null; node = node.up()) {
                if (isContested(node) && node.children != null) {
                    node.children.revocable.add(runner);
                    runner.isRevocable = true;
                }
            }
        }
        return rank;
    }

    static void forget(Runner runner) {
        for (Node node = runner.node; node != null && runner.isRevocable; node = node.up()) {
            if (node.children != null) {
                node.children.revocable.remove(runner);
            }
        }
    }

    /** Takes back a place at each limit, from this node up, that keeps out a higher priority. Returns whether it did. */
    static boolean resolve(Node from) {
        boolean revoked = false;
        for (Node node = from; node != null; node = node.up()) {
            Children children = node.children;
            if (children != null
                    && !children.revocable.isEmpty()
                    && children.turnstile.bestRank() < Ranking.LOW
                    && node.running + node.reserved >= node.limit) {
                int wanted = children.turnstile.bestRank();
                Optional<Runner> lower = children.revocable.stream()
                        .filter(runner -> runner.node.rules.rank() > wanted)
                        .findFirst();
                lower.ifPresent(runner -> revoke(runner, wanted));
                revoked |= lower.isPresent();
            }
        }
        return revoked;
    }

    private static void revoke(Runner runner, int wanted) {
        if (!runner.isReserved) {
            forget(runner);
            return;
        }
        Node node = runner.node;
        Dispatch.unreserve(runner);
        if (node.wasPassedOver) {
            Dispatch.placeAhead(node, wanted);
        }
        node.wasPassedOver = true;
        Dispatch.enlist(node);
    }

    /** Returns whether different priorities share the node's limit. */
    static boolean isContested(Node node) {
        return node.limit != Node.UNLIMITED && node.children != null && node.children.mixesPriorities;
    }
}
