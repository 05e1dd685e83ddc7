package dev.millpond.internal.sizing;

import java.util.PriorityQueue;
import java.util.SplittableRandom;

/** A simulated clock, and processors that are shared equally among the computations under way. */
final class Machine {
    static final long US = 1_000;
    static final long MS = 1_000 * US;
    static final long SECOND = 1_000 * MS;

    private record Event(double due, long order, Runnable action) implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            return due != other.due ? Double.compare(due, other.due) : Long.compare(order, other.order);
        }
    }

    final int processors;
    final SplittableRandom random;

    private final PriorityQueue<Event> timers = new PriorityQueue<>();

    /** Ordered by the value of {@link #served} at which they end, which no change of load can alter. */
    private final PriorityQueue<Event> computations = new PriorityQueue<>();

    private double now;
    private double served;
    private long events;

    Machine(int processors, long seed) {
        this.processors = processors;
        this.random = new SplittableRandom(seed);
    }

    long now() {
        return (long) now;
    }

    /** Returns the processor time that a computation running since the start would have had. */
    long served() {
        return (long) served;
    }

    /** Returns the part of a processor that each computation has now. */
    double share() {
        return Math.min(1, (double) processors / Math.max(1, computations.size()));
    }

    long exponential(long mean) {
        return (long) (mean * random.nextExponential());
    }

    void after(long nanos, Runnable action) {
        timers.add(new Event(now + nanos, events++, action));
    }

    void compute(long nanos, Runnable then) {
        computations.add(new Event(served + nanos, events++, then));
    }

    /** Runs the next event, or returns false if there is none up to {@code limit}. */
    boolean step(long limit) {
        double timer = timers.isEmpty() ? Double.MAX_VALUE : timers.peek().due;
        double computed =
                computations.isEmpty() ? Double.MAX_VALUE : now + (computations.peek().due - served) / share();
        double next = Math.min(timer, computed);
        double reached = Math.max(now, Math.min(next, (double) limit));
        served += (reached - now) * share();
        now = reached;
        if (next > limit) {
            return false;
        }
        (timer <= computed ? timers : computations).remove().action.run();
        return true;
    }
}
