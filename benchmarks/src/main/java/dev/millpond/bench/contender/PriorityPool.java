package dev.millpond.bench.contender;

import dev.millpond.Priority;
import java.util.concurrent.Executor;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;

/** A {@code ThreadPoolExecutor} that takes the highest priority first, and the oldest task within a priority. */
final class PriorityPool {
    /** The priority lies above the arrival number in one key, so that the heap needs one comparison a step. */
    private static final int PRIORITY_SHIFT = 60;

    private final Executor pool = Contender.threadPoolExecutor(new PriorityBlockingQueue<>());
    private final AtomicLong arrivals = new AtomicLong();

    @SuppressWarnings("EnumOrdinal") // Priorities are declared from high to low.
    Executor at(Priority priority) {
        long rank = (long) priority.ordinal() << PRIORITY_SHIFT;
        return task -> pool.execute(new Ranked(rank | arrivals.getAndIncrement(), task));
    }

    private record Ranked(long key, Runnable task) implements Runnable, Comparable<Ranked> {
        @Override
        public void run() {
            task.run();
        }

        @Override
        public int compareTo(Ranked other) {
            return Long.compare(key, other.key);
        }
    }
}
