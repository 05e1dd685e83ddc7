package dev.millpond.internal.group;

import dev.millpond.internal.check.Arguments;
import dev.millpond.internal.lock.Mutex;
import dev.millpond.internal.queue.Chain;
import dev.millpond.internal.worker.Discards;
import dev.millpond.internal.worker.Log;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * An object in a group that queues callbacks: its queue, and its life from open to closed. A subclass adds the trigger.
 *
 * <p><b>Invariant.</b> The group's lock guards it, so a call is queued before a close or refused by it, and a drain sees every
 * call that is expected in flight, pending or running. Whoever lowers one of those counts calls {@link #review} before unlocking.
 */
public abstract class Source extends Chain.Link<Source> {
    /** How far an object is from open. It only ever moves down this list. */
    enum State {
        OPEN,
        /** Closed, but its running callbacks, which are waited for, may still try to go on without being told off. */
        STOPPING,
        CLOSED_WITH_GROUP,
        CLOSED
    }

    protected final Node node;
    protected final Home home;
    private final Object callback;
    private volatile @Nullable String name;
    volatile State state = State.OPEN;

    @Nullable
    Call first;

    private @Nullable Call last;

    /** Where {@link Members} has the first call. */
    @Nullable
    Object listing;

    /** The callbacks that have started and have neither ended nor disassociated. */
    int running;

    int inFlight;

    /** How often it has fallen idle while somebody waited, who may wake too late to see that for itself. */
    int rests;

    @Nullable
    Set<Thread> awaitingRest;

    protected Source(Home home, Object callback) {
        this.home = home;
        this.node = home.node;
        this.callback = Arguments.present("callback", callback);
    }

    /** Returns what kind of object this is, for messages. */
    protected abstract String kind();

    /** Stops the trigger, under the lock, and returns what remains to be done without it. That must not throw. */
    protected @Nullable Runnable shut(Discards discards) {
        return null;
    }

    /** Returns whether pending calls may be dropped. */
    protected boolean allowsDiscard() {
        return true;
    }

    /** Hears, under the lock, of a discard that it does not allow. */
    protected void cancelCalls(Discards discards) {}

    /** Hears, under the lock, that a close will not wait for what can start only after the given time. */
    void cutOff(long time, Discards discards) {}

    /** Makes a new object a member of its group, or throws if that is shut down. */
    public final void join() {
        Steering.keepOrder(node);
        Mutex lock = lock();
        try {
            if (node.isShutdown()) {
                throw new RejectedExecutionException(node.label() + " is shut down, and takes no new " + kind());
            }
            Members members = Members.of(node);
            if (mustBeClosed()) {
                node.engine().kept.add(this);
            }
            members.all.add(this);
        } finally {
            lock.unlock();
        }
    }

    /** Returns whether this holds something that its group's shutdown must release, even if the user has forgotten both. */
    protected boolean mustBeClosed() {
        return false;
    }

    protected final Mutex lock() {
        return node.treeLock.take(false, true);
    }

    /** Captures the caller's context for a call. It runs user code, so no lock may be held. */
    protected final @Nullable Object capture() {
        return home.capture();
    }

    /** Returns what runs a call on the group's terms. */
    protected Runnable dress(Call call) {
        return home.dress(call);
    }

    /** Returns true if the object is open, and false if a request is to be dropped as if it had come before the close. */
    protected final boolean admits() {
        State seen = state;
        if (seen == State.OPEN) {
            return true;
        }
        if (seen == State.STOPPING && SelfWaits.isInside(this)) {
            return false;
        }
        throw refusal();
    }

    protected final RuntimeException refusal() {
        return state == State.CLOSED_WITH_GROUP
                ? new ClosedRefusal.ShutDown(node.label() + " is shut down, which has closed its " + label())
                : new ClosedRefusal.Closed(node, "The " + label() + " is closed; make another");
    }

    /** Queues runs of a call, and returns whether a worker must be called. The caller holds the lock. If this throws, nothing has changed. */
    protected final boolean enqueue(Call call, long runs) {
        Members members = Members.of(node);
        boolean placed = false;
        if (first == null && mayStart(call)) {
            members.list(call);
            try {
                node.recall();
                placed = Dispatch.run(node);
            } catch (Throwable noRunner) {
                members.unlist(call);
                throw noRunner;
            }
        }
        if (call.pending == 0) {
            if (last == null) {
                first = call;
            } else {
                last.behind = call;
            }
            last = call;
        }
        call.pending += runs;
        members.countPending(runs);
        Admission.countAccepted(node, runs);
        return placed;
    }

    /** Starts one run of the first call, which is listed. The caller holds the lock. */
    final Call claim() {
        Call call = Objects.requireNonNull(first);
        Members members = Members.of(node);
        members.unlist(call);
        members.countPending(-1);
        call.hasRun = true;
        if (--call.pending == 0) {
            pop();
        }
        running++;
        listFirst();
        return call;
    }

    /** Ends a run, as far as this object is concerned. The caller holds the lock, and dispatches. */
    final void release() {
        running--;
        listFirst();
        review();
    }

    final void pop() {
        Call call = Objects.requireNonNull(first);
        first = call.behind;
        call.behind = null;
        if (first == null) {
            last = null;
        }
    }

    private void listFirst() {
        if (first != null && listing == null && mayStart(first)) {
            Members.of(node).list(first);
        }
    }

    private boolean mayStart(Call call) {
        return running == 0 || call.overlaps();
    }

    /** Counts armed waits. The caller holds the lock. */
    protected final void expect(int change) {
        Members.of(node).expect(change);
    }

    /** Counts operations that drains wait for. The caller holds the lock. */
    protected final void countInFlight(int change) {
        Members.of(node).countInFlight(change);
        inFlight += change;
    }

    /** Ends one such operation that has no callback. It takes the lock. */
    protected final void endInFlight() {
        Mutex lock = lock();
        try {
            countInFlight(-1);
            reviewWithGroup();
        } finally {
            lock.unlock();
        }
    }

    protected final int inFlight() {
        return inFlight;
    }

    /** Does what follows from something having ended without a callback. The caller holds the lock. */
    protected final void reviewWithGroup() {
        review();
        Ending.review(node);
    }

    /** Makes sure that the group can still run a call of an object that is no member, and returns whether it can. */
    protected final boolean keepGroupGoing() {
        return Ending.prolong(node);
    }

    final void review() {
        if (isIdle()) {
            if (awaitingRest != null) {
                rests++;
                Waiters.wakeAll(awaitingRest);
            }
            if (state != State.OPEN) {
                Members.of(node).all.remove(this);
            }
        }
    }

    final boolean isIdle() {
        return first == null && running + inFlight == 0;
    }

    // What follows is the public interface that all objects share.

    public final void drain() throws InterruptedException {
        var unused = Rest.awaitIdle(this, Long.MAX_VALUE);
    }

    public final boolean drain(Duration patience) throws InterruptedException {
        return Rest.awaitIdle(this, Arguments.nanos("patience", patience));
    }

    public final long discardPending() {
        return Dismissal.apply(this, State.OPEN, true).callbacks();
    }

    public final void close() {
        var unused = Dismissal.apply(this, State.CLOSED, false);
    }

    public final void discardAndClose() throws InterruptedException {
        if (SelfWaits.isInside(this)) {
            throw new IllegalStateException(
                    "The " + label() + " cannot be waited for by its own callback; call close()");
        }
        try {
            var unused = Dismissal.apply(this, State.STOPPING, true);
            drain();
        } finally {
            close();
        }
    }

    public final boolean isClosed() {
        return state != State.OPEN;
    }

    public final String name() {
        String given = name;
        return given != null ? given : Log.nameOf(callback);
    }

    public final void setName(String name) {
        this.name = Arguments.text("name", name);
    }

    /** Returns the name that the user gave, if any. */
    public final @Nullable String givenName() {
        return name;
    }

    /** Returns how messages refer to this. It calls no user code, since a lock may be held. */
    protected final String label() {
        String given = name;
        return kind() + (given == null ? " of " + callback.getClass().getName() : " " + Log.quote(given));
    }

    @Override
    public final String toString() {
        return name();
    }
}
