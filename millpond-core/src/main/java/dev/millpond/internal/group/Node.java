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
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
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

    public final Rules rules;
    final @Nullable Node parent;
    private final String name;

    final TreeLock treeLock;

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

    /** The time-outs whose handlers and stages have yet to run. */
    int expiring;

    /** The I/O operations that have yet to queue their callbacks. */
    int inFlight;

    byte rankInTurnstile = Turnstile.ABSENT;
    boolean wasPassedOver;
    boolean held;
    boolean awaited;

    /** Whether its running callbacks have been told to stop. */
    boolean forced;

    // Each is made when it is needed, and all but the children, the members and the counts are dropped again.
    @Nullable
    Line line;

    @Nullable
    Agenda agenda;

    @Nullable
    Occupant runners;

    @Nullable
    Children children;

    @Nullable
    Members members;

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
        this.treeLock = parent != null && joined ? parent.treeLock : new TreeLock();
    }

    /** Locks this node's tree. */
    Mutex lock() {
        return treeLock.take(false);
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
        return (line == null ? 0 : line.size())
                + (agenda == null ? 0 : agenda.pending())
                + (members == null ? 0 : members.readyCount);
    }

    boolean isIdle() {
        return queued + due + running + expiring + inFlight == 0;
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

    /** Takes an unstarted task out of wherever it waits, and returns whether it was still there. */
    boolean remove(Task task) {
        if (!(task instanceof Member member)) {
            return !removeIf(entry -> entry == task).isEmpty();
        }
        if (line != null && line.remove(member)) {
            countPending(-1, 0, 0);
            line.tidy();
            settle();
        } else if (agenda != null && agenda.removeDue(member)) {
            countPending(0, -1, 0);
        } else if (agenda != null && agenda.disarm(member)) {
            countPending(0, 0, -1);
        } else {
            return false;
        }
        return true;
    }

    /** Removes and returns this node's own pending tasks that match. */
    List<Runnable> removeIf(Predicate<Runnable> matches) {
        List<Runnable> removed = line == null ? new ArrayList<>() : line.removeIf(matches);
        countPending(-removed.size(), 0, 0);
        settle();
        if (agenda != null) {
            List<Runnable> timers = agenda.removeDueIf(matches);
            countPending(0, -timers.size(), 0);
            removed.addAll(timers);
        }
        return removed;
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
    public void freePlace(Task task) {
        Mutex lock = lock();
        try {
            if (task.isUnstarted()) {
                remove(task);
            }
        } finally {
            lock.unlock();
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
            settle();
            // A node with nothing left must leave its parent's turnstile.
            Dispatch.enlist(this);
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
    protected void countExpiring(int change) {
        Expiry.count(this, change);
    }

    @Override
    protected boolean queueInLoop(Runnable followUp) {
        return Expiry.queueInLoop(this, followUp);
    }

    @Override
    protected boolean runInside(Seat seat, Task task) throws InterruptedException {
        return Borrowing.runInside(this, seat, task);
    }

    @Override
    protected boolean runIfNobodyElseCan(Task task) throws InterruptedException {
        return engine().nestedWaits.runIfNobodyElseCan(task);
    }

    @Override
    protected void interrupt(Task task, int number) {
        interrupt(((Member) task).whereabouts);
    }

    void interrupt(@Nullable Object whereabouts) {
        if (whereabouts instanceof Occupant runner) {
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
