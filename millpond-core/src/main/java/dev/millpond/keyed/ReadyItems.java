package dev.millpond.keyed;

import static java.util.Objects.requireNonNull;

import dev.millpond.internal.queue.Ranking;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A keyed queue's ready tasks, by priority and then by age. One whose turn comes while its key is running is passed over, and goes
 * ahead of the rest once that run has ended. Not thread-safe.
 */
final class ReadyItems<R extends @Nullable Object> {
    private final class Rank {
        final Roll<Item<R>> line = new Roll<>(false);

        /** Passed over, and now free to start. */
        final NavigableSet<Item<R>> overdue = new TreeSet<>((one, other) -> one.pass - other.pass);
    }

    private final List<Rank> ranks = List.of(new Rank(), new Rank(), new Rank());
    private final Ranking ranking = new Ranking();

    /** A bit for each rank that has an item to offer. */
    private int occupied;

    private int passes;

    boolean isEmpty() {
        return occupied == 0;
    }

    void add(Item<R> item) {
        ranks.get(item.rank).line.add(item);
        item.phase = Item.READY;
        occupied |= 1 << item.rank;
    }

    /** Removes an item that is READY or PASSED_OVER. */
    void remove(Item<R> item) {
        Rank rank = ranks.get(item.rank);
        if (item.phase == Item.READY) {
            rank.line.remove(item);
        } else {
            rank.overdue.remove(item);
        }
        review(item.rank, rank);
    }

    /** Hears that an item's key has stopped running. */
    void unblock(Item<R> item) {
        if (item.phase == Item.PASSED_OVER) {
            ranks.get(item.rank).overdue.add(item);
            occupied |= 1 << item.rank;
        }
    }

    /** Removes and returns the next item that can start. */
    @Nullable
    Item<R> poll() {
        while (occupied != 0) {
            int number = ranking.pick(occupied);
            Rank rank = ranks.get(number);
            Item<R> item = rank.overdue.isEmpty() ? rank.line.take() : requireNonNull(rank.overdue.pollFirst());
            review(number, rank);
            if (item.partner == null) {
                ranking.started(1);
                return item;
            }
            item.phase = Item.PASSED_OVER;
            item.pass = passes++;
        }
        return null;
    }

    /** Returns whether no item of another rank is on offer. */
    boolean hasOnly(int rank) {
        return (occupied & ~(1 << rank)) == 0;
    }

    int size() {
        int size = 0;
        for (int number = 0; number < Ranking.RANKS; number++) {
            size += ranks.get(number).line.size();
        }
        return size;
    }

    /** Lists what {@link #poll} would give next, as far as that is simply the front of one line. */
    int peek(@Nullable Runnable[] tasks) {
        int number = Integer.numberOfTrailingZeros(occupied);
        if (occupied == 0 || !hasOnly(number) || !ranks.get(number).overdue.isEmpty()) {
            return 0;
        }
        return ranks.get(number).line.peek(tasks, item -> item.partner == null ? item : null);
    }

    /** Returns the items that are READY, by priority and then by age. */
    List<Item<R>> inLine() {
        List<Item<R>> items = new ArrayList<>();
        ranks.forEach(rank -> rank.line.addTo(items));
        return items;
    }

    private void review(int number, Rank rank) {
        if (rank.line.isEmpty() && rank.overdue.isEmpty()) {
            occupied &= ~(1 << number);
        }
    }
}
