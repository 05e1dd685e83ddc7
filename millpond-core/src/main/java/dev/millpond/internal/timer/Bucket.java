package dev.millpond.internal.timer;

/** The timers in one slot of a {@link Level}. */
final class Bucket extends NodeList {
    /** No timer here is due before this. Removals leave it alone, so it may be too early. */
    long earliest = TimerNode.NEVER;

    Bucket(int tier) {
        super(tier);
    }

    /**
     * Loads the last nodes into the cache, and their tasks too if they are about to run. In a tight loop the misses
     * overlap; met one by one during the move, they took most of its time. The result means nothing.
     */
    long prefetchLast(int count, boolean withTasks) {
        long sum = 0;
        for (int index = size() - count; index < size(); index++) {
            TimerNode node = get(index);
            sum += node.deadline + node.index() + (withTasks ? node.prefetch() : 0);
        }
        return sum;
    }
}
