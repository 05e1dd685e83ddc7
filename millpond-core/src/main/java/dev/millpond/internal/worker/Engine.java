package dev.millpond.internal.worker;

import dev.millpond.internal.queue.Lane;
import dev.millpond.internal.task.Host;
import dev.millpond.internal.task.Task;
import dev.millpond.internal.timer.TimerNode;
import dev.millpond.internal.timer.Timers;
import dev.millpond.internal.timer.Timers.Arming;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** One pool's working parts, and the way in for its tasks. */
public final class Engine extends Host {
    /** A spinning worker ends a tiny task within this time, which is a small price beside parking. */
    private static final int LEAST_WAITER_SPIN_NANOS = 2_000;

    private static final int LONGEST_SUBMITTER_SPIN_NANOS = 1_000;

    /** Made beforehand: on a full heap, making it would throw with a task queued and nobody called. */
    private static final Predicate<Engine> IS_OWN_TASK_SEEN_TO = Engine::isOwnTaskSeenTo;

    public final Settings settings;
    public final Clock clock;
    public final Totals totals = new Totals();
    public final Backlog backlog;
    public final Lifecycle lifecycle = new Lifecycle(this);
    public final Crew crew = new Crew(lifecycle::isDrained);
    public final Hiring hiring = new Hiring(this);
    public final NestedWaits nestedWaits = new NestedWaits(this);

    final Headcount headcount;
    final Idlers idlers;
    final Timekeeping timekeeping;
    final Punctuality punctuality;
    final Standby standby;
    final Supervisor supervisor = new Supervisor(this);

    final Sizing sizing = new Sizing(this);

    private final Lane[] lanes;
    private final Timers timers;
    private final Spinner waiters;
    private final Spinner submitters;

    /** Makes an engine with no thread yet. {@link Hiring#startMinimum} must follow. */
    public Engine(Settings settings) {
        Tuning tuning = settings.tuning();
        this.settings = settings;
        this.clock = tuning.clock();
        this.backlog = new Backlog(settings, totals);
        this.lanes = backlog.lanes;
        this.timers = backlog.timers;
        this.waiters = new Spinner(tuning.processors(), LEAST_WAITER_SPIN_NANOS);
        this.submitters = new Spinner(tuning.processors(), 0);
        this.headcount = new Headcount(settings.limits(), tuning.parallelism());
        this.idlers = new Idlers(headcount);
        this.timekeeping = new Timekeeping(this, backlog.timers, idlers);
        this.punctuality = new Punctuality(tuning);
        this.standby = new Standby(tuning.processors());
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

    /** Accepts a task to run as soon as a worker is free, or throws {@link RejectedExecutionException}. */
    public void submit(Runnable entry) {
        if (!ownLane().offer(entry)) {
            throw refusal();
        }
        if (idlers.needsCall()) {
            callForOwnTask();
        }
    }

    /** A worker may have just taken the task, or be between two tasks and about to. Then waking another is wasted. */
    private void callForOwnTask() {
        if (!isOwnTaskSeenTo() && !submitters.spinUntil(this, IS_OWN_TASK_SEEN_TO, 0, LONGEST_SUBMITTER_SPIN_NANOS)) {
            callWorker();
        }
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
        return waiters.spinUntil(task, Task::isDone, lane.accepted() - lane.progress(), maxNanos);
    }

    @Override
    protected boolean runIfNobodyElseCan(Task task) throws InterruptedException {
        return nestedWaits.runIfExhausted(task);
    }

    @Override
    protected void awaitStart(Task task, CountDownLatch ended) throws InterruptedException {
        nestedWaits.awaitStart(List.of(task), ended);
    }

    /** Accepts a task to run at its deadline, or throws {@link RejectedExecutionException}. */
    public void schedule(TimerNode task, long now) {
        if (!arm(task, now, true)) {
            throw refusal();
        }
    }

    /** Arms a periodic task for its next run. Returns false if the pool is shut down. */
    public boolean repeat(TimerNode task, long now) {
        if (task.deadline() <= now) {
            punctuality.stopGathering();
        }
        boolean armed = arm(task, now, false);
        if (armed && backlog.reorderAfterArming(task)) {
            timekeeping.ensureWatched();
        }
        return armed;
    }

    private boolean arm(TimerNode task, long now, boolean isNew) {
        Arming arming = timers.arm(task, now, isNew);
        if (arming == Arming.FIRST) {
            timekeeping.ensureWatched();
        }
        return arming == Arming.ARMED || arming == Arming.FIRST;
    }

    @Override
    protected void withdraw(Task task) {
        if (!(task instanceof TimerNode timer && disarm(timer, true))) {
            totals.cancelledUnstarted.increment();
            backlog.noteDeadEntry();
        }
    }

    /** Takes a cancelled task off its wheel, counting it if asked to, and returns whether it was there. */
    public boolean disarm(TimerNode task, boolean count) {
        Timers.Cancel cancel = timers.cancel(task, count);
        if (cancel == Timers.Cancel.REMOVED_LAST) {
            timekeeping.disarmed();
            lifecycle.releaseIfDrained();
        }
        return cancel != Timers.Cancel.NOT_ARMED;
    }

    @Override
    public long now() {
        return clock.now();
    }

    @Override
    protected void interrupt(Task task, int runner) {
        totals.tallies().get(runner).interrupt(task);
    }

    @Override
    protected boolean reportsJobFailures() {
        return settings.reportsJobFailures();
    }

    @Override
    public void report(Object task, Throwable failure) {
        try {
            settings.failures().taskFailed(task, failure);
        } catch (Throwable outOfMemory) {
            Log.trouble(this, "could not report the failure of a task", failure);
        }
    }

    /** Returns how many workers there are. */
    public int workers() {
        return headcount.workers();
    }

    /** Returns the most workers that there have been at once. */
    public int peakWorkers() {
        return headcount.peak();
    }

    /** Returns how messages refer to the pool. */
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
        } else if (lifecycle.isDrained()) {
            idlers.rouseAll();
        }
    }

    private RejectedExecutionException refusal() {
        totals.refused.increment();
        if (lifecycle.isShutdown()) {
            return new RejectedExecutionException(label() + " is shut down");
        }
        return new RejectedExecutionException(label() + " is full: its backlog is the size of " + backlog.load()
                + " tasks, and its limit is " + settings.tuning().pendingLimit()
                + ", one per 128 bytes of maximum heap. Submit more slowly or raise the heap size.");
    }
}
