package dev.millpond.internal.group;

import dev.millpond.internal.lock.Mutex;
import dev.millpond.internal.task.Task;
import dev.millpond.internal.timer.TimerNode;
import dev.millpond.internal.worker.Diversion;
import dev.millpond.internal.worker.Engine;
import dev.millpond.internal.worker.Seat;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Gives the root its first rule, and brings under it the tasks that the engine had accepted before.
 *
 * <p><b>Invariant.</b> The lanes are closed and emptied under the root's lock, so a submitter that finds its lane closed queues
 * behind what it submitted before. A worker says that it is free and then looks for this; this is installed and then looks for
 * busy workers. So a place that is counted for one is given back.
 */
final class Takeover implements Diversion {
    private final Node root;

    // Guarded by the root's lock.
    private final Set<Seat> busyBefore = new HashSet<>();
    private boolean hasDeadEntries;

    private Takeover(Node root) {
        this.root = root;
    }

    static @Nullable Takeover of(Node node) {
        return node.isRoot() ? (Takeover) node.engine().backlog.diversion() : null;
    }

    /** No shutdown, and no other call of this, may overlap. */
    static void begin(Node root, Consumer<Node> firstRule) {
        Engine engine = root.engine();
        Takeover takeover = new Takeover(root);
        engine.backlog.divert(takeover);
        Mutex lock = root.lock();
        try {
            firstRule.accept(root);
            root.joined = true;
            if (root.children != null) {
                root.children.forEach(takeover::join);
            }
            engine.backlog.closeAndDrainLanes().forEach(root::enqueue);
            engine.seats.all().stream().filter(Seat::isBusyWithLane).forEach(takeover.busyBefore::add);
            root.running += takeover.busyBefore.size();
            Dispatch.run(root);
        } finally {
            lock.unlock();
        }
    }

    private void join(Node top) {
        Mutex own = top.lock();
        try {
            root.countPending(top.queued, top.due, top.armed);
            root.running += top.running;
            root.reserved += top.reserved;
            root.expiring += top.expiring;
            root.inFlight += top.inFlight;
            top.joined = true;
            top.treeLock.forwardTo(root.treeLock);
        } finally {
            own.unlock();
        }
    }

    /** Returns whether a thread holds a place in the root without a runner. The caller holds the lock. */
    boolean holdsPlace(Seat seat) {
        return busyBefore.contains(seat);
    }

    /** Frees the room of the engine's cancelled jobs. They do not know where they are, so it waits until room is short. */
    void sweep() {
        if (hasDeadEntries) {
            hasDeadEntries = false;
            root.removeIf(entry -> entry instanceof Task task && task.isDone());
        }
    }

    @Override
    public void takeDue(TimerNode timer) {
        Timing.takeDue(root, timer);
    }

    @Override
    public boolean runInside(Seat seat, Task task) throws InterruptedException {
        return Borrowing.runInside(root, seat, task);
    }

    @Override
    public void noteDeadEntry() {
        Mutex lock = root.lock();
        try {
            hasDeadEntries = true;
            Waiters.wakeFirst(root.awaitingRoom);
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void noteFree(Seat seat) {
        Mutex lock = root.lock();
        try {
            if (busyBefore.remove(seat)) {
                root.running--;
                Dispatch.run(root);
                Ending.review(root);
            }
        } finally {
            lock.unlock();
        }
        root.engine().callWorkerOrLog();
    }
}
