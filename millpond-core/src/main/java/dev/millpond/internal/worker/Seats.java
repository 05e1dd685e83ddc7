package dev.millpond.internal.worker;

import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The threads that run a pool's callbacks. A thread-local would leave an entry on every thread that only asks. */
public final class Seats {
    private final Engine engine;
    private final LongAdder unseated = new LongAdder();
    private final Map<Thread, Seat> taken = new ConcurrentHashMap<>();

    Seats(Engine engine) {
        this.engine = engine;
    }

    /** Returns the calling thread's seat, if it has one. */
    public @Nullable Seat current() {
        return taken.get(Thread.currentThread());
    }

    /** Counts a task that goes on without a thread, or with -1, one that has ended. */
    public void countUnseated(int change) {
        unseated.add(change);
    }

    /** Returns how many tasks have started and not ended. */
    public long runningTasks() {
        long running = unseated.sum();
        for (Seat seat : taken.values()) {
            running += seat.depth();
        }
        return running;
    }

    public Collection<Seat> all() {
        return taken.values();
    }

    /** Seats the calling thread, which is not a worker, for as long as the visit takes. */
    public void visit(Consumer<Seat> visit) {
        Seat seat = take(null);
        try {
            visit.accept(seat);
        } finally {
            vacate(seat);
        }
    }

    Seat take(@Nullable Tally tally) {
        Seat seat = new Seat(engine, tally);
        taken.put(seat.thread, seat);
        return seat;
    }

    void vacate(Seat seat) {
        taken.remove(seat.thread);
    }
}
