package dev.millpond.internal.sizing;

import static dev.millpond.internal.sizing.Machine.US;

import java.util.ArrayDeque;
import java.util.Queue;

/** Something scarce: a lock, or a pool of connections. */
final class Resource {
    enum Kind {
        /** Waiters are served in order, and can be seen to wait for the same thing. */
        FAIR,
        /** A newcomer may take a permit before the waiter that was woken for it arrives. */
        BARGING,
        /** Waiters are served in order inside a server, so each seems to wait for a reply of its own. */
        INVISIBLE
    }

    private static final long WAKE_NANOS = 20 * US;

    private final Kind kind;
    private final Queue<Runnable> waiters = new ArrayDeque<>();
    private int free;

    Resource(Kind kind, int permits) {
        this.kind = kind;
        this.free = permits;
    }

    Task hold(Task meanwhile) {
        Task acquire = this::acquire;
        return acquire.then(meanwhile).then(this::release);
    }

    private void acquire(Worker worker, Runnable then) {
        if (free > 0 && (kind == Kind.BARGING || waiters.isEmpty())) {
            free--;
            then.run();
        } else {
            worker.block(kind == Kind.INVISIBLE ? null : this);
            waiters.add(() -> worker.resume(then));
        }
    }

    private void release(Worker worker, Runnable then) {
        free++;
        if (!waiters.isEmpty()) {
            worker.machine.after(WAKE_NANOS, this::admit);
        }
        then.run();
    }

    private void admit() {
        while (free > 0 && !waiters.isEmpty()) {
            free--;
            waiters.remove().run();
        }
    }
}
