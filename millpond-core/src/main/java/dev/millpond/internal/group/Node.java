package dev.millpond.internal.group;

import dev.millpond.internal.lock.Mutex;
import dev.millpond.internal.task.Outcome;
import dev.millpond.internal.task.Task;
import dev.millpond.internal.timer.TimerNode;
import dev.millpond.internal.worker.Engine;
import dev.millpond.internal.worker.Failures;
import dev.millpond.internal.worker.Frame;
import dev.millpond.internal.worker.Log;
import dev.millpond.internal.worker.Owner;
import dev.millpond.internal.worker.Seat;
import dev.millpond.internal.worker.VirtualThreads;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The state of one group. {@link Admission} puts tasks in, {@link Dispatch} places a {@link Runner} for them, and
 * {@link Ending} closes it.
 *
 * <p><b>Invariant.</b> A group and all that it counts against form a <i>tree</i>, and one lock guards a tree. The pool's own
 * node, the root, joins the trees into one only once it has a rule. The counts cover a node and all below it. A task's place
 * is freed by whoever takes it out of its queue, and its ending is counted by whoever wins its state.
 */
public final class Node extends Owner {
    /** No limit, or no capacity. */
    public static final int UNLIMITED = Integer.MAX_VALUE;

    static final byte OPEN = 0;
    static final byte CLOSING = 1;
    static final byte CLOSING_RESOURCE = 2;
    static final byte TERMINATED = 3;

    /** Holds of the lock are far shorter than a park. */
    private static final int SPINS_FOR_LOCK = Runtime.getRuntime().availableProcessors() > 1 ? 40 : 0;

    public final Rules rules;
    final @Nullable Node parent;
    private final String name;

    /** Changes at most once, under both locks, when the root takes this node's tree in. */
    volatile Mutex mutex;

    /** Whether this node counts against its parent. For the root, whether it has a rule. */
    volatile boolean joined;

    volatile int limit = UNLIMITED;
    volatile int capacity = UNLIMITED;
    volatile boolean paused;
    volatile byte phase;

    /** Submissions, which the capacity bounds. It lags behind runners' claims until {@link #settle}. */
    int queued;

    int due;
    int armed;

    /** The places under the limit that are in use, and those kept for runners that have not begun. */
    int running;

    int reserved;
    long accepted;

    /** This node's own share of {@link #reserved}. */
    int placed;

    boolean inTurnstile;
    boolean held;
    boolean awaited;

    // Each is made when it is needed, and all but the children and the counts are dropped again.
    @Nullable
    Line line;

    @Nullable
    Agenda agenda;

    @Nullable
    Runner runners;

    @Nullable
    Children children;

    @Nullable
    Counts counts;

    @Nullable
    Set<Thread> awaitingRoom;

    @Nullable
    Set<Thread> awaitingRest;

    Node(@Nullable Node parent, String name, Rules rules) {
        this.parent = parent;
        this.name = name;
        this.rules = rules;
        this.joined = parent != null && (parent.parent != null || parent.joined);
        this.mutex = parent != null && joined ? parent.mutex : new Mutex();
    }

    /** Locks this node's tree. */
    Mutex lock() {
        while (true) {
            Mutex lock = mutex;
            if (!lock.tryLock()) {
                contend(lock);
            }
            if (lock == mutex) {
                return lock;
            }
            lock.unlock();
        }
    }

    private static void contend(Mutex lock) {
        for (int spins = VirtualThreads.isCurrent() ? 0 : SPINS_FOR_LOCK; spins > 0; spins--) {
            Thread.onSpinWait();
            if (lock.tryLock()) {
                return;
            }
        }
        lock.lock();
    }

    /** Returns the node that this one counts against. */
    @Nullable
    Node up() {
        return joined ? parent : null;
    }

    public boolean isRoot() {
        return parent == null;
    }

    /** Returns whether this is a root without a rule, whose tasks go straight to the engine. */
    public boolean isDirect() {
        return parent == null && !joined;
    }

    public boolean isShutdown() {
        return phase != OPEN;
    }

    public boolean isTerminated() {
        return phase == TERMINATED;
    }

    /** Returns whether this node is the given one or below it. */
    public boolean isWithin(Node ancestor) {
        Node node = this;
        while (node != null && node != ancestor) {
            node = node.parent;
        }
        return node != null;
    }

    /** Returns whether a frame runs a callback of this node or of one below it. */
    public boolean owns(Frame frame) {
        return isRoot() || (frame.owner instanceof Node node && node.isWithin(this));
    }

    /** Returns whether the calling thread is inside such a callback, however deep in waits. */
    public boolean enclosesCaller() {
        Seat seat = engine().seats.current();
        for (Frame frame = seat == null ? null : seat.frame(); frame != null; frame = frame.outer()) {
            if (owns(frame)) {
                return true;
            }
        }
        return false;
    }

    /** Returns the tightest limit on this node. */
    public int tightestLimit() {
        int tightest = UNLIMITED;
        for (Node node = this; node != null; node = node.parent) {
            tightest = Math.min(tightest, node.limit);
        }
        return tightest;
    }

    public int tightestCapacity() {
        int tightest = UNLIMITED;
        for (Node node = this; node != null; node = node.parent) {
            tightest = Math.min(tightest, node.capacity);
        }
        return tightest;
    }

    /** Returns whether this node or one above it is paused. */
    public boolean isHeldUp() {
        Node node = this;
        while (node != null && !node.paused) {
            node = node.parent;
        }
        return node != null;
    }

    /** Returns how many of this node's own callbacks wait for a runner. */
    int ownPending() {
        return (line == null ? 0 : line.size()) + (agenda == null ? 0 : agenda.pending());
    }

    boolean isIdle() {
        return queued + due + running == 0;
    }

    Agenda agenda() {
        if (agenda == null) {
            agenda = new Agenda();
        }
        return agenda;
    }

    /** Puts an entry at the end of the line. */
    void enqueue(Runnable entry) {
        if (line == null) {
            line = new Line();
        }
        line.add(entry);
        countPending(1, 0, 0);
    }

    /** Takes an unstarted member out of wherever it waits, and returns whether it was still there. */
    boolean remove(Member member) {
        if (line != null && line.remove(member)) {
            countPending(-1, 0, 0);
        } else if (agenda != null && agenda.removeDue(member)) {
            countPending(0, -1, 0);
        } else if (agenda != null && agenda.disarm(member)) {
            countPending(0, 0, -1);
        } else {
            return false;
        }
        return true;
    }

    /** Frees the places of the tasks that runners have claimed. */
    void settle() {
        int claimed = line == null ? 0 : line.settle();
        if (claimed > 0) {
            countPending(-claimed, 0, 0);
        }
    }

    void recall() {
        if (line != null && runners != null) {
            line.recall();
        }
    }

    void countPending(int queuedChange, int dueChange, int armedChange) {
        for (Node node = this; node != null; node = node.up()) {
            node.queued += queuedChange;
            node.due += dueChange;
            node.armed += armedChange;
        }
    }

    @Override
    public void withdraw(Task task) {
        Member member = (Member) task;
        if (member.deadline() > 0) {
            engine().disarm(member, false);
        }
        Outcome outcome = member.outcome();
        engine().totals.count(outcome, 1);
        Mutex lock = lock();
        try {
            remove(member);
            Counts.add(this, outcome, 1);
            if (line != null) {
                line.tidy();
            }
            settle();
        } finally {
            try {
                Ending.review(this);
            } finally {
                lock.unlock();
            }
        }
    }

    @Override
    public boolean repeat(TimerNode task, long now) {
        return Timing.repeat(this, (Member) task, now);
    }

    @Override
    protected void takeDue(TimerNode timer) {
        Timing.takeDue(this, timer);
    }

    @Override
    public void followUp(Runnable action) {
        Timing.followUp(this, action);
    }

    @Override
    protected boolean runInside(Seat seat, Task task) throws InterruptedException {
        return Borrowing.runInside(this, seat, (Member) task);
    }

    @Override
    protected boolean runIfNobodyElseCan(Task task) throws InterruptedException {
        return engine().nestedWaits.runIfNobodyElseCan(task);
    }

    @Override
    protected void interrupt(Task task, int number) {
        if (((Member) task).whereabouts instanceof Runner runner) {
            Mutex lock = lock();
            try {
                runner.interrupt();
            } finally {
                lock.unlock();
            }
        }
    }

    @Override
    protected boolean spinUntilDone(Task task, long maxNanos) {
        return engine().spins.waiters().spinUntil(task, Task::isDone, Math.max(0, queued - 1), maxNanos);
    }

    @Override
    public Engine engine() {
        return rules.engine();
    }

    @Override
    public long now() {
        return engine().now();
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String label() {
        return parent == null
                ? engine().label()
                : "Group " + Log.quote(name) + " of pool " + Log.quote(engine().name());
    }

    @Override
    protected Failures failures() {
        return rules.failures();
    }

    @Override
    protected boolean reportsJobFailures() {
        return rules.reportsJobFailures();
    }
}
