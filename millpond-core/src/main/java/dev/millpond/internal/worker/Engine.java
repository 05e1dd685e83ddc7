package dev.millpond.internal.worker;

import dev.millpond.internal.lock.Mutex;
import dev.millpond.internal.queue.Lane;
import dev.millpond.internal.task.Outcome;
import dev.millpond.internal.task.Task;
import dev.millpond.internal.timer.TimerNode;
import dev.millpond.internal.timer.Timers;
import dev.millpond.internal.timer.Timers.Arming;
import dev.millpond.internal.timer.Timers.Claim;
import dev.millpond.internal.timer.Trigger;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** One pool's working parts, and the way in for the tasks that no group's rules apply to. */
public final class Engine extends Owner {
    private static final int LONGEST_SUBMITTER_SPIN_NANOS = 1_000;

    // Made beforehand: on a full heap, making one would throw with a task queued and nobody called.
    private static final Predicate<Engine> IS_OWN_TASK_SEEN_TO = Engine::isOwnTaskSeenTo;
    private static final Predicate<Engine> ARE_TURNS_SEEN_TO = Engine::areTurnsSeenTo;

    public final Settings settings;
    public final Clock clock;
    public final Totals totals = new Totals();
    public final Backlog backlog;
    public final Lifecycle lifecycle = new Lifecycle(this);
    public final Crew crew;
    public final Hiring hiring = new Hiring(this);
    public final Rebounding rebounding = new Rebounding(this);
    public final NestedWaits nestedWaits = new NestedWaits(this);
    public final Seats seats = new Seats(this);
    public final Errands errands = new Errands(this);
    public final Supervisor supervisor = new Supervisor(this);
    public final Deadlines deadlines;
    public final Spins spins;

    /** What must not be collected, since it has a resource or a channel to close. */
    public final Set<Object> kept = ConcurrentHashMap.newKeySet();

    /** How many workers have been promised to tasks that were accepted only because one was free. */
    public final AtomicInteger promisedWorkers = new AtomicInteger();

    /** Keeps two trees of groups from promising the same worker. It is taken under a tree's lock. */
    public final Mutex promising = new Mutex();

    public final Underway underway = new Underway();

    /** The one instance per pool of each part that a layer above adds on first need. */
    public final Map<Class<?>, Object> parts = new ConcurrentHashMap<>();

    final Headcount headcount;
    final Idlers idlers;
    final Timekeeping timekeeping;
    final Punctuality punctuality;
    final Standby standby;

    final Sizing sizing = new Sizing(this);

    private final Lane[] lanes;
    private final Timers timers;
    private final long builtAt;

    /** Makes an engine with no thread yet. {@link Hiring#startMinimum} must follow. */
    public Engine(Settings settings) {
        Tuning tuning = settings.tuning();
        this.settings = settings;
        this.clock = tuning.clock();
        this.crew = new Crew(lifecycle::isDrained, clock);
        this.builtAt = clock.now();
        this.backlog = new Backlog(settings, totals);
        this.lanes = backlog.lanes;
        this.timers = backlog.timers;
        this.deadlines = new Deadlines(this, lanes.length);
        this.spins = new Spins(tuning.processors());
        this.headcount = new Headcount(settings.limits(), tuning.parallelism());
        this.idlers = new Idlers(headcount);
        this.timekeeping = new Timekeeping(this, backlog.timers, idlers);
        this.punctuality = new Punctuality(tuning);
        this.standby = new Standby(tuning.processors());
        clock.attach(this);
    }

    /** Returns the bounds on the workers. */
    public Limits limits() {
        return headcount.limits();
    }

    /** Makes a change that may leave too many workers awake, and has them notice after their current task. */
    void changeHeadcount(Consumer<Headcount> change) {
        idlers.change(change);
        if (idlers.excess() > 0) {
            backlog.news.incrementAndGet();
        }
    }

    /** Accepts a task to run as soon as a worker is free. Returns false if the lanes are closed or full. */
    public boolean offer(Runnable entry) {
        if (!ownLane().offer(entry)) {
            return false;
        }
        if (idlers.needsCall()) {
            callUnless(IS_OWN_TASK_SEEN_TO);
        }
        return true;
    }

    /** Calls a worker for the turn that a submission has placed. */
    public void callForTurn() {
        backlog.endTurnsOnLanes();
        if (idlers.needsCall()) {
            callUnless(ARE_TURNS_SEEN_TO);
        }
    }

    /** Does that for a caller that has nobody to tell if it fails. */
    public void callForTurnOrLog() {
        try {
            callForTurn();
        } catch (Throwable trouble) {
            Log.trouble(this, "could not call a worker", trouble);
        }
    }

    /** A worker may have just taken the task, or be between two tasks and about to. Then waking another is wasted. */
    private void callUnless(Predicate<Engine> seenTo) {
        if (!seenTo.test(this) && !spins.submitters().spinUntil(this, seenTo, 0, LONGEST_SUBMITTER_SPIN_NANOS)) {
            callWorker();
        }
    }

    private boolean areTurnsSeenTo() {
        return !idlers.needsCall() || !backlog.hasTurns();
    }

    private boolean isOwnTaskSeenTo() {
        return !idlers.needsCall() || ownLane().isEmpty();
    }

    private Lane ownLane() {
        return lanes[Backlog.threadHash() & (lanes.length - 1)];
    }

    @Override
    protected boolean spinUntilDone(Task task, long maxNanos) {
        Lane lane = ownLane();
        return spins.waiters().spinUntil(task, Task::isDone, lane.accepted() - lane.progress(), maxNanos);
    }

    @Override
    protected boolean runIfNobodyElseCan(Task task) throws InterruptedException {
        return idlers.isExhausted() && nestedWaits.runIfNobodyElseCan(task);
    }

    @Override
    protected boolean runInside(Seat seat, Task task) throws InterruptedException {
        Diversion rules = backlog.diversion();
        return rules == null ? nestedWaits.runInside(seat, task) : rules.runInside(seat, task);
    }

    /** Arms a task to run at its deadline. Returns false if the wheels are closed or full. */
    public boolean arm(TimerNode task, long now, Claim claim) {
        Arming arming = timers.arm(task, now, claim);
        if (arming == Arming.FIRST) {
            timekeeping.ensureWatched();
        }
        return arming == Arming.ARMED || arming == Arming.FIRST;
    }

    @Override
    public boolean repeat(TimerNode task, long now) {
        if (task.deadline() <= now) {
            punctuality.stopGathering();
        }
        boolean armed = arm(task, now, Claim.REPEAT);
        if (armed && backlog.reorderAfterArming(task)) {
            timekeeping.ensureWatched();
        }
        return armed;
    }

    /** Passes on every timer that is due, at once. */
    public void collectOverdue(long now) {
        while (timers.attention() < now || backlog.collectDue(now) > 0) {
            backlog.collectDue(now);
        }
        timekeeping.ensureWatched();
        callWorkerOrLog();
    }

    @Override
    protected void takeDue(TimerNode timer) {
        backlog.takeDue(timer);
    }

    @Override
    public void withdraw(Task task) {
        boolean cancelled = task.isCancelled();
        boolean wasArmed = task instanceof TimerNode timer && disarm(timer, cancelled);
        if (!wasArmed || !cancelled) {
            totals.count(cancelled ? Outcome.CANCELLED : Outcome.EXPIRED, 1);
        }
        if (!wasArmed) {
            backlog.noteDeadEntry();
        }
    }

    /** Takes a cancelled task off its wheel, counting it if asked to, and returns whether it was there. */
    public boolean disarm(TimerNode task, boolean count) {
        Timers.Cancel cancel = timers.cancel(task, count);
        if (cancel == Timers.Cancel.REMOVED_LAST) {
            noteChange(Trigger.Change.EMPTIED);
        }
        return cancel != Timers.Cancel.NOT_ARMED;
    }

    /** Tells whoever keeps time of a change to a stripe, once that is unlocked. */
    public void noteChange(Trigger.Change change) {
        if (change == Trigger.Change.FIRST) {
            timekeeping.ensureWatched();
        } else if (change == Trigger.Change.EMPTIED) {
            timekeeping.disarmed();
            lifecycle.releaseIfDrained();
        }
    }

    @Override
    public long now() {
        return clock.now();
    }

    @Override
    protected void interrupt(Task task, int runner) {
        Objects.requireNonNull(totals.tallies().get(runner).seat).interrupt(task);
    }

    @Override
    protected boolean reportsJobFailures() {
        return settings.reportsJobFailures();
    }

    @Override
    protected Failures failures() {
        return settings.failures();
    }

    /** Returns whether a worker is free, or could be started, that no other work is waiting for. */
    public boolean hasUnclaimedWorker() {
        long claims = Math.max(promisedWorkers.get(), backlog.waiting());
        return claims + totals.busyWorkers() < limits().max();
    }

    /** Returns whether a worker is outside any callback, or another could be started. */
    public boolean hasSpareWorker() {
        return totals.busyWorkers() < (hiring.retryAt() == TimerNode.NEVER ? limits().max() : workers());
    }

    /** Returns whether nothing was pending or running in the pool or its groups at some moment during the call. */
    public boolean isIdle() {
        return underway.isIdleWith(backlog.accounts);
    }

    /** Returns the nanoseconds since the pool was built. */
    public long uptime() {
        return now() - builtAt;
    }

    /** Returns how many workers there are. */
    public int workers() {
        return headcount.workers();
    }

    /** Returns the most workers that there have been at once. */
    public int peakWorkers() {
        return headcount.peak();
    }

    @Override
    public Engine engine() {
        return this;
    }

    @Override
    public String name() {
        return settings.name();
    }

    @Override
    public String label() {
        return "Pool " + Log.quote(settings.name());
    }

    /** Wakes or hires a worker, or has the supervisor see whether another is due, unless one is searching already. */
    void callWorker() {
        Idlers.Errand errand = Idlers.Errand.NONE;
        if (idlers.needsCall()) {
            errand = idlers.call();
        }
        if (errand == Idlers.Errand.HIRE) {
            hiring.hire();
        } else if (errand == Idlers.Errand.WAKE_SUPERVISOR) {
            sizing.start();
        }
    }

    /** Calls a worker if work waits, for a caller with a task in hand or a lock held, which must not throw. */
    public void callWorkerOrLog() {
        try {
            callWorkerIfWorkWaits();
        } catch (Throwable trouble) {
            Log.trouble(this, "could not call another worker", trouble);
        }
    }

    void callWorkerIfWorkWaits() {
        if (idlers.needsCall() && (backlog.hasWork() || timekeeping.isUnwatched())) {
            callWorker();
        }
    }

    void workerArrived() {
        // The supervisor may have been started before a factory showed whether its threads are daemons.
        if (settings.threads().hasFactory()) {
            supervisor.rouse();
        }
        idlers.arrive();
    }

    void workerRetired() {
        timekeeping.ensureWatched();
        if (workers() == 0) {
            supervisor.rouse();
        }
        lifecycle.releaseIfDrained();
    }

    /** Says why a task was refused at the pool's limit on its backlog. */
    public String fullness() {
        return label() + " is full: its backlog is the size of " + backlog.accounts.load() + " tasks, and its limit is "
                + settings.tuning().pendingLimit()
                + ", one per 128 bytes of maximum heap. Submit more slowly or raise the heap size.";
    }
}
