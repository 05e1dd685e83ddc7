package dev.millpond.internal.group;

import dev.millpond.internal.queue.Ranking;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;

/** Who wants a place under one group's limit: its children, and for its own tasks, itself. Guarded by its lock. */
final class Turnstile {
    private final List<Queue<Node>> ranks = new ArrayList<>(Ranking.RANKS);
    private final Ranking ranking = new Ranking();

    /** A bit for each rank whose queue is not empty. */
    private int waiting;

    boolean holdsOwner;

    Turnstile() {
        for (int rank = 0; rank < Ranking.RANKS; rank++) {
            ranks.add(new ArrayDeque<>(0));
        }
    }

    boolean isEmpty() {
        return waiting == 0;
    }

    void add(Node node) {
        ranks.get(node.rules.rank()).add(node);
        waiting |= 1 << node.rules.rank();
    }

    /** Takes whoever is next. It must not be empty. */
    Node take() {
        int rank = ranking.pick(waiting);
        ranking.started(1);
        Queue<Node> queue = ranks.get(rank);
        Node next = Objects.requireNonNull(queue.poll());
        if (queue.isEmpty()) {
            waiting &= ~(1 << rank);
        }
        return next;
    }

    /** Returns the first of the highest priority. It must not be empty. */
    Node first() {
        return ranks.get(Integer.numberOfTrailingZeros(waiting)).element();
    }
}
