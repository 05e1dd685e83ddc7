package dev.millpond.internal.group;

import dev.millpond.internal.lock.Mutex;
import dev.millpond.internal.task.Task;
import dev.millpond.internal.worker.Discards;
import dev.millpond.internal.worker.Log;
import dev.millpond.internal.worker.Owner;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A source that keeps its tasks in a queue of its own, and hands them out to {@link Shift}s. It has its own lock, the <i>guard</i>,
 * under which a user's code may run. The guard comes before the group's lock.
 *
 * <p><b>Invariant.</b> When the guard is released, a shift is on its way if a task could start, and the source counts as in flight if
 * a task waits only for its time. So drains and the group's end wait for both. A close or a discard is decided under the group's lock,
 * which stops every add or start. It is carried out under the guard, and a closing group cannot end in between.
 */
public abstract class Dispenser extends QueueOwner {
    private static final long LONGEST_WAIT_FOR_GUARD_NANOS = 1_000_000;

    /** A hand has this many tasks more than twice what the last was good for. */
    private static final int LEAST_HAND = 8;

    private static final long PAUSE_AFTER_TROUBLE_NANOS = 10_000_000;

    @SuppressWarnings("UnnecessaryLambda") // Made beforehand, for a full heap.
    static final ToLongFunction<Dispenser> ARRIVALS = dispenser -> dispenser.arrivals;

    /** The owner of the tasks. */
    protected final Owner owner;

    private final Guard guard = new Guard();

    private final AtomicInteger discardsUnderWay = new AtomicInteger();

    // Guarded by the guard.

    /** Whether a shift is queued, or has yet to take its first task. */
    private boolean isShiftComing;

    private boolean isInFlight;
    private boolean needsWorker;
    private long arrivals;

    /** The shift that came last, until it leaves. Only that one may have a hand out. */
    private @Nullable Shift lastShift;

    private @Nullable Hand hand;
    private int lastTaken;

    @SuppressWarnings("this-escape")
    protected Dispenser(Home home, Object callback) {
        super(home, callback);
        this.owner = new Proxy(this, node);
    }

    /** Returns the dispenser that holds a task. */
    public static Dispenser of(Task task) {
        return ((Proxy) task.host()).dispenser;
    }

    /** Takes the guard, and brings the queue up to date. */
    protected final void enter() {
        enterBesideHand();
        recall();
    }

    /** Closes the hand that is out, and does to the queue what the shift would have done. Returns whether there was one. */
    protected final boolean recall() {
        if (hand == null) {
            return false;
        }
        Shift shift = Objects.requireNonNull(lastShift);
        lastTaken = hand.close();
        hand = null;
        for (int left = lastTaken; left > 0; left--) {
            releaseHeld(shift);
            var unused = claim(shift);
        }
        return true;
    }

    /** Takes the guard, and leaves any hand out. */
    protected final void enterBesideHand() {
        if (!guard.enter()) {
            throw new IllegalStateException("The " + label()
                    + " cannot be used by a key's methods or a merge function, which run inside its calls");
        }
    }

    /** Takes the guard unless it is held for long, which the thread that keeps time cannot wait for. */
    protected final boolean tryToEnter() {
        boolean entered = guard.enterWithin(LONGEST_WAIT_FOR_GUARD_NANOS);
        if (entered) {
            recall();
        }
        return entered;
    }

    final void withdraw(Task task) {
        if (guard.enter()) {
            try {
                recall();
                forgetCancelled(task);
            } finally {
                leave();
            }
        } else {
            guard.afterwards(() -> withdraw(task));
        }
    }

    /** Releases the guard. It never throws. */
    protected final void leave() {
        while (!leave(true)) {
            // Nobody else may come to see to the tasks, so this waits out a full heap.
            LockSupport.parkNanos(this, PAUSE_AFTER_TROUBLE_NANOS);
            enter();
        }
    }

    private boolean leave(boolean dropsIdleShift) {
        Runnable afterwards = null;
        Throwable trouble = null;
        try {
            reconcile(dropsIdleShift);
            afterwards = beforeLeaving();
        } catch (Throwable outOfMemory) {
            trouble = outOfMemory;
        }
        boolean calls = needsWorker;
        if (calls) {
            needsWorker = false;
        }
        guard.leave();
        if (calls) {
            node.engine().callForTurnOrLog();
        }
        if (afterwards != null) {
            afterwards.run();
        }
        if (trouble != null) {
            Log.trouble(node, "could not see to the tasks of an object, and will try again", trouble);
        }
        return trouble == null;
    }

    /**
     * Releases the guard, parks, takes it again, and returns how long that took. The caller has changed nothing, so nothing needs a lock
     * in between, which could use up a wake-up.
     */
    protected final long parkOutside(long nanos) {
        long start = System.nanoTime();
        guard.leave();
        LockSupport.parkNanos(this, nanos);
        enter();
        return System.nanoTime() - start;
    }

    /** Returns whether this source's tasks may need the caller to return before they can start. */
    protected final boolean couldWaitOnItself() {
        return ShiftWaits.couldHoldUp(this);
    }

    /** Makes sure that a task which has just been added is seen to. If this throws, the caller takes the task back. */
    protected final void noteArrival() {
        arrivals++;
        reconcile(false);
    }

    /** Restores the invariant. If asked to, it also takes back a shift that would find nothing, and only hold up a drain. */
    private void reconcile(boolean dropsIdleShift) {
        boolean wantsShift = hasStartable() && discardsUnderWay.get() == 0;
        boolean awaitsTime = awaitsTime();
        if (awaitsTime != isInFlight || (wantsShift ? !isShiftComing : dropsIdleShift && isShiftComing)) {
            tellGroup(wantsShift, awaitsTime);
        }
    }

    private void tellGroup(boolean wantsShift, boolean awaitsTime) {
        Mutex lock = lock();
        try {
            if (wantsShift && !isShiftComing) {
                needsWorker |= enqueue(new Shift(this), 1);
                isShiftComing = true;
            }
            if (awaitsTime != isInFlight) {
                countInFlight(awaitsTime ? 1 : -1);
                isInFlight = awaitsTime;
            }
            if (!wantsShift && first != null) {
                // A drain that is summing the pool's counts must not take this for an ending.
                node.engine().underway.begin();
                Admission.countAccepted(node, -Dismissal.dropCalls(this, shift -> {}));
                node.engine().underway.end();
                isShiftComing = false;
                Dispatch.enlist(node);
            }
            reviewWithGroup();
        } finally {
            lock.unlock();
        }
    }

    /** Returns a shift's first task. The group may have been paused, or its limit lowered, since the shift began and before that task was added. */
    final @Nullable Runnable begin(Shift shift) {
        enter();
        isShiftComing = false;
        return handOut(shift, Dispatch.mayKeepPlaces(node));
    }

    /** Ends a shift's task and returns its next, if it goes on. */
    final @Nullable Runnable next(Shift shift, boolean goesOn) {
        enter();
        return handOut(shift, goesOn && Dispatch.mayGoOn(node));
    }

    /** Releases the guard. A shift that comes twice in a row has the queue to itself, and is dealt a hand. */
    private @Nullable Runnable handOut(Shift shift, boolean claims) {
        Runnable task = null;
        shift.hand = null;
        try {
            releaseHeld(shift);
            if (claims && discardsUnderWay.get() == 0) {
                catchUp(shift.now);
                task = claim(shift);
            }
            if (shift.held != null && lastShift == shift && readyCount() > 0) {
                hand = new Hand(this, shift.held, Math.min(readyCount(), 2 * lastTaken + LEAST_HAND));
                shift.hand = hand;
            }
            shift.hasCaughtUp = readyCount() <= (hand == null ? 0 : hand.size);
            lastShift = task == null ? null : shift;
            reconcile(false);
            shift.hasRelief = isShiftComing;
        } catch (Throwable outOfMemory) {
            Log.trouble(node, "could not pass from one task of an object to the next", outOfMemory);
        }
        if (!leave(task == null)) {
            enter();
            leave();
        }
        return task;
    }

    /** Nobody else would free the key, so this waits out a full heap. */
    private void releaseHeld(Shift shift) {
        for (Object held = shift.held; held != null; held = shift.held) {
            try {
                release(held);
                shift.held = null;
            } catch (OutOfMemoryError fullHeap) {
                LockSupport.parkNanos(this, PAUSE_AFTER_TROUBLE_NANOS);
            }
        }
    }

    /** Corrects the group's count, in which a shift stood for one task. */
    final void recount(int moreTasks) {
        if (moreTasks != 0) {
            Mutex lock = lock();
            try {
                // The pool has heard of each further task already.
                node.engine().backlog.intake.accept(Math.min(0, moreTasks));
                for (Node above = node; above != null; above = above.up()) {
                    above.accepted += moreTasks;
                }
            } finally {
                lock.unlock();
            }
        }
    }

    /** Closes the source, and returns the tasks that had not started, as they were given. */
    protected final List<Object> closeAndDiscard() {
        // A caller that holds the guard could be handed nothing, so it is refused before anything changes.
        enter();
        leave();
        return Dismissal.apply(this, State.CLOSED, true).tasks();
    }

    @Override
    protected final @Nullable Runnable shut(Discards discards) {
        order(discards, this::windUp);
        return null;
    }

    @Override
    protected final boolean allowsDiscard() {
        return false;
    }

    @Override
    protected final void cancelCalls(Discards discards) {
        order(discards, batch -> {
            discardsUnderWay.decrementAndGet();
            discard(batch);
        });
        discardsUnderWay.incrementAndGet();
        // A shift with a hand looks at nothing of this source's.
        node.engine().backlog.news.incrementAndGet();
    }

    @Override
    final void cutOff(long time, Discards discards) {
        order(discards, batch -> discardAfter(time, batch));
    }

    /** Has an action carried out under the guard, ahead of any user code and of earlier orders. The caller holds the group's lock. */
    private void order(Discards discards, Consumer<Discards> action) {
        discards.first(() -> carryOut(discards, action));
        countInFlight(1);
    }

    private void carryOut(Discards discards, Consumer<Discards> action) {
        if (!guard.enter()) {
            guard.afterwards(() -> {
                Discards late = new Discards(node.engine(), false);
                carryOut(late, action);
                var unused = late.announce();
            });
            return;
        }
        try {
            recall();
            action.accept(discards);
        } finally {
            leave();
            endInFlight();
        }
    }
}
