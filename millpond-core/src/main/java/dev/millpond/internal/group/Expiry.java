package dev.millpond.internal.group;

import dev.millpond.internal.lock.Mutex;

/**
 * Keeps a group from falling idle between a task's time-out and the end of the user code that follows from it. In a loop that
 * code waits its turn. Anywhere else it must not wait for the group.
 */
final class Expiry {
    private Expiry() {}

    static void count(Node from, int change) {
        Mutex lock = from.lock();
        try {
            for (Node node = from; node != null; node = node.up()) {
                node.expiring += change;
            }
            if (change < 0) {
                Ending.review(from);
            }
        } finally {
            lock.unlock();
        }
    }

    /** Queues the action if the node is in a loop, and returns whether it did. */
    static boolean queueInLoop(Node node, Runnable action) {
        if (node.tightestLimit() > 1) {
            return false;
        }
        Mutex lock = node.lock();
        try {
            node.agenda().followUps.add(new Agenda.FollowUp(action));
            node.countPending(0, 1, 0);
            node.recall();
            Dispatch.run(node);
        } finally {
            lock.unlock();
        }
        node.engine().callWorkerOrLog();
        return true;
    }
}
