package dev.millpond.internal.group;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@link Dispenser}'s lock. A user's code runs under it, so it knows when its holder comes again, and can put things off until that leaves. */
final class Guard {
    private static final long NOBODY = -1;

    /** Of the tree's kind for the way that it backs off. */
    private final TreeLock lock = new TreeLock();

    /** A thread's id, since storing a reference would cost the collector. Any other thread only learns that it is not its own. */
    private long holder = NOBODY;

    private @Nullable List<Runnable> afterwards;

    /** Takes the lock, or returns false if the caller holds it already. */
    boolean enter() {
        long caller = Thread.currentThread().getId();
        if (!lock.tryLock()) {
            if (holder == caller) {
                return false;
            }
            lock.contend(false, true);
        }
        holder = caller;
        return true;
    }

    /** Takes the lock for a caller that runs no user code, unless that takes too long. */
    boolean enterWithin(long nanos) {
        try {
            return lock.tryAcquireNanos(0, nanos);
        } catch (InterruptedException meaningless) {
            return false;
        }
    }

    /** Has the holder, which is the caller, do something when it has left. */
    void afterwards(Runnable action) {
        if (afterwards == null) {
            afterwards = new ArrayList<>();
        }
        afterwards.add(action);
    }

    void leave() {
        List<Runnable> actions = afterwards;
        afterwards = null;
        holder = NOBODY;
        lock.unlock();
        if (actions != null) {
            actions.forEach(Runnable::run);
        }
    }
}
