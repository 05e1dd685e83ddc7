package dev.millpond.internal.group;

import dev.millpond.internal.queue.Ranking;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Who wants a place under one group's limit: its children, and for its own tasks, itself. Guarded by its lock. */
final class Turnstile {
    /** The rank of a node that is not waiting, which is below all others. */
    static final byte ABSENT = Ranking.RANKS;

    private final List<Set<Node>> ranks = new ArrayList<>(Ranking.RANKS);
    private final Ranking ranking = new Ranking();

    /** A bit for each rank at which somebody waits. */
    private int waiting;

    byte ownersRank = ABSENT;

    Turnstile() {
        for (int rank = 0; rank < Ranking.RANKS; rank++) {
            ranks.add(new LinkedHashSet<>());
        }
    }

    boolean isEmpty() {
        return waiting == 0;
    }

    int bestRank() {
        return Math.min(Integer.numberOfTrailingZeros(waiting), ABSENT);
    }

    /** Moves a node to the end of another rank, or in or out. Returns its new rank. */
    byte move(Node node, int from, int to) {
        if (from != to && to != ABSENT) {
            ranks.get(to).add(node);
            waiting |= 1 << to;
        }
        if (from != to && from != ABSENT) {
            ranks.get(from).remove(node);
            waiting &= ranks.get(from).isEmpty() ? ~(1 << from) : -1;
        }
        return (byte) to;
    }

    /** Takes out whoever is next. It must not be empty. */
    Node take() {
        int rank = ranking.pick(waiting);
        ranking.started(1);
        Node next = ranks.get(rank).iterator().next();
        move(next, rank, ABSENT);
        return next;
    }

    /** Returns the first of the highest priority. It must not be empty. */
    Node first() {
        return ranks.get(bestRank()).iterator().next();
    }
}
