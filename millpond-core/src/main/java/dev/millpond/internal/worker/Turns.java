package dev.millpond.internal.worker;

import dev.millpond.internal.queue.Lane;
import dev.millpond.internal.queue.Ranking;

/** The turns that wait for a worker, by priority. These queues are never closed or full, and do not wait behind the lanes. */
final class Turns {
    private final Lane[] lanes = new Lane[Ranking.RANKS];

    /** Spares a pool that has no group a look at the lanes. */
    private volatile boolean used;

    Turns(int chunkSize) {
        for (int rank = 0; rank < lanes.length; rank++) {
            lanes[rank] = new Lane(chunkSize, slots -> true);
        }
    }

    void add(Turn turn, int rank) {
        if (!used) {
            used = true;
        }
        lanes[rank].offer(turn);
    }

    Lane lane(int rank) {
        return lanes[rank];
    }

    /** Returns a bit for each rank at which a turn waits. */
    int waiting() {
        int ranks = 0;
        if (used) {
            for (int rank = 0; rank < lanes.length; rank++) {
                ranks |= lanes[rank].isEmpty() ? 0 : 1 << rank;
            }
        }
        return ranks;
    }
}
