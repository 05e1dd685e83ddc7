package dev.millpond.internal.worker;

/**
 * The spinning of a pool's callers. Each kind of wait learns on its own whether spinning pays.
 *
 * @param waiters for a task to end
 * @param submitters for a worker to take a task without being woken
 * @param producers for room in a full group
 */
public record Spins(Spinner waiters, Spinner submitters, Spinner producers) {
    /** A spinning worker ends a tiny task within this time, which is a small price beside parking. */
    private static final int LEAST_WAITER_SPIN_NANOS = 2_000;

    Spins(int processors) {
        this(new Spinner(processors, LEAST_WAITER_SPIN_NANOS), new Spinner(processors, 0), new Spinner(processors, 0));
    }
}
