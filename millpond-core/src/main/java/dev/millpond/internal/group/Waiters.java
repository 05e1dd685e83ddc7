package dev.millpond.internal.group;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The threads that wait at a node, in order of arrival; null if there are none. A thread looks at the node under its lock
 * after every wake-up and parks straight after unlocking, so no lock can use up a later wake-up. A lock's conditions would not
 * do, since a node's lock may change.
 */
public final class Waiters {
    private Waiters() {}

    /** Adds the calling thread. */
    public static Set<Thread> with(@Nullable Set<Thread> waiters) {
        Set<Thread> more = waiters == null ? new LinkedHashSet<>() : waiters;
        more.add(Thread.currentThread());
        return more;
    }

    public static @Nullable Set<Thread> without(@Nullable Set<Thread> waiters) {
        if (waiters != null) {
            waiters.remove(Thread.currentThread());
        }
        return waiters == null || waiters.isEmpty() ? null : waiters;
    }

    public static void wakeFirst(@Nullable Set<Thread> waiters) {
        if (waiters != null) {
            LockSupport.unpark(waiters.iterator().next());
        }
    }

    /** Wakes the first submitter at each node where a task of this one took up room. */
    static void wakeFirstAbove(Node from) {
        for (Node node = from; node != null; node = node.up()) {
            wakeFirst(node.awaitingRoom);
        }
    }

    public static void wakeAll(@Nullable Set<Thread> waiters) {
        if (waiters != null) {
            for (Thread waiter : waiters) {
                LockSupport.unpark(waiter);
            }
        }
    }
}
