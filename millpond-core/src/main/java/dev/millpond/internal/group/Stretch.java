package dev.millpond.internal.group;

import dev.millpond.internal.lock.Mutex;
import dev.millpond.internal.queue.Ranking;
import dev.millpond.internal.worker.Backlog;
import dev.millpond.internal.worker.Clock;
import dev.millpond.internal.worker.Log;
import org.jspecify.annotations.Nullable;

/**
 * The tasks that a runner may go on to without the lock. They stay in the line until it claims them, one at a time, so a
 * runner that blocks strands none.
 */
final class Stretch {
    static final long TURN_NANOS = 50_000;
    private static final int TASKS_PER_LOOK_AT_CLOCK = 16;

    private static final int LONG_TURN = 512;

    private final Node node;
    // Copied, since the node's own cache lines are the submitter's.
    private final Clock clock;
    private final Backlog backlog;
    private final Line.Block block;
    private final int end;
    private final boolean reachesTail;
    private final int allowance;
    private final int recalls;
    private final int news;
    private final boolean yieldsToOthers;
    private final long start;
    private int index;

    private Stretch(Node node, Line line, int allowance) {
        this.node = node;
        this.clock = node.engine().clock;
        this.backlog = node.engine().backlog;
        this.block = line.head();
        this.index = line.headIndex();
        this.end = line.headEnd();
        this.reachesTail = end - index >= line.size();
        this.allowance = allowance;
        this.recalls = block.recalls;
        this.news = backlog.news.get();
        this.yieldsToOthers = yieldsToOthers(node);
        this.start = clock.now();
    }

    /** Returns null if others must be asked before each start, or if there is no memory. The caller holds the lock. */
    static @Nullable Stretch ifAllowed(Node node, Line line, int allowance) {
        for (Node above = node; above != null; above = above.up()) {
            if (above.capacity == 0 || Inversion.isContested(above)) {
                return null;
            }
        }
        try {
            Stretch stretch = new Stretch(node, line, allowance);
            for (Node above = node.up(); above != null; above = above.up()) {
                if (above.capacity != Node.UNLIMITED && above.children != null) {
                    above.children.stretches.add(stretch);
                }
            }
            return stretch;
        } catch (OutOfMemoryError fullHeap) {
            return null;
        }
    }

    /** Counts the claims that are made in a node or below it, and if asked, has the next reported. The caller holds the lock. */
    static void countClaims(Node bound, boolean recall) {
        if (recall) {
            bound.recall();
        }
        bound.settle();
        if (bound.children != null) {
            for (Stretch stretch : bound.children.stretches) {
                if (recall) {
                    stretch.node.recall();
                }
                stretch.node.settle();
            }
        }
    }

    /** The caller holds the lock. */
    void close() {
        for (Node above = node.up(); above != null; above = above.up()) {
            if (above.children != null) {
                above.children.stretches.remove(this);
            }
        }
    }

    /** Claims the next task, or returns null if the turn is over. */
    @Nullable
    Runnable next(int ran) {
        if (index >= end || ran >= allowance || block.recalls != recalls || backlog.news.get() != news) {
            return null;
        }
        if (isTurnOver(backlog, clock, yieldsToOthers, start, ran)) {
            return null;
        }
        Runnable claimed = null;
        while (claimed == null && index < end) {
            claimed = Line.claim(block.slots, index++);
        }
        if (claimed != null && block.recalls != recalls) {
            reportClaim();
        }
        return claimed;
    }

    /** Returns whether a short turn has run all that was pending when it began. */
    boolean hasCaughtUp(int ran) {
        return reachesTail && index >= end && ran < LONG_TURN;
    }

    static boolean yieldsToOthers(Node node) {
        return node.rules.rank() == Ranking.LOW && node.rules.usesWorkers();
    }

    static boolean isTurnOver(Backlog backlog, Clock clock, boolean yieldsToOthers, long start, int ran) {
        return (yieldsToOthers && backlog.outranks(Ranking.LOW))
                || (looksAtClock(ran) && clock.now() - start > TURN_NANOS);
    }

    static boolean looksAtClock(int ran) {
        return ran == 1 || ran == 4 || ran % TASKS_PER_LOOK_AT_CLOCK == 0;
    }

    /** A submitter may be waiting for the place, and the task may take long. */
    private void reportClaim() {
        try {
            Mutex lock = node.lock();
            try {
                node.settle();
                Waiters.wakeFirstAbove(node);
            } finally {
                lock.unlock();
            }
        } catch (OutOfMemoryError fullHeap) {
            Log.trouble(node, "could not wake a submitter", fullHeap);
        }
    }
}
