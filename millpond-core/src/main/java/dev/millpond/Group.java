package dev.millpond;

import static dev.millpond.Submissions.AT_ONCE;
import static dev.millpond.internal.check.Arguments.nanos;
import static dev.millpond.internal.check.Arguments.positiveNanos;
import static dev.millpond.internal.check.Arguments.required;
import static java.util.Objects.requireNonNull;

import dev.millpond.FullJob.Audience;
import dev.millpond.PeriodicJob.Pace;
import dev.millpond.internal.check.Arguments;
import dev.millpond.internal.group.Admission;
import dev.millpond.internal.group.Ending;
import dev.millpond.internal.group.Home;
import dev.millpond.internal.group.Node;
import dev.millpond.internal.group.Peek;
import dev.millpond.internal.group.Rest;
import dev.millpond.internal.group.SelfWaits;
import dev.millpond.internal.group.Steering;
import dev.millpond.internal.worker.Discards;
import dev.millpond.internal.worker.Frame;
import dev.millpond.internal.worker.Log;
import dev.millpond.internal.worker.Owner;
import dev.millpond.internal.worker.Seat;
import dev.millpond.internal.worker.Stop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * An executor with its own rules and its own life, on the threads of a {@link Pool}, which is the outermost group. It keeps the
 * whole contract of {@link ScheduledExecutorService}, and where that leaves a choice it does what
 * {@code ScheduledThreadPoolExecutor} does, unless a method here says otherwise. Whatever counts, pauses, drains or closes a
 * group covers the groups below it too.
 *
 * <p>An accepted task runs exactly once, on one of the pool's threads, unless it is cancelled or expires. One thread's
 * submissions are taken in the order that it made them; in a loop or a pool of one thread, everyone's are. No timer fires early,
 * and a cancelled one is freed at once. Groups of one priority take turns.
 *
 * <p>A task may block, or wait for another of the same pool. If a limit or the pool's maximum would keep that one from
 * starting, an untimed {@code get}, {@code invokeAll} or {@code invokeAny} runs it itself. In a loop or a pool of one thread
 * that would break the order, so the wait throws {@link IllegalStateException}.
 *
 * <p>What a thread did before submitting a task <i>happens-before</i> the task, and the task happens-before a successful
 * {@code get}, drain or close. Each run of a periodic task, and each callback of a loop, happens-before the next.
 *
 * <p>A submission throws {@link RejectedExecutionException} once the group is shut down, while it is at its capacity, and while
 * the pool holds about one unfinished task per 128 bytes of maximum heap.
 *
 * <p>An idle group holds no thread, and need not be closed unless it is pinned or has a resource.
 */
public sealed class Group implements ScheduledExecutorService, AutoCloseable permits Pool {
    /** The limit or capacity of a group that has none. */
    public static final int UNLIMITED = Node.UNLIMITED;

    private static final Priority[] BY_RANK = Priority.values();

    static {
        Home.provide(group -> ((Group) group).home());
    }

    final Node node;
    final Terms terms;
    final Posts posts;

    /** Made on first need. Two threads may each make one, which does no harm. */
    private @Nullable Home home;

    Group(Node node, Terms terms, Posts posts) {
        this.node = node;
        this.terms = terms;
        this.posts = posts;
        node.face = this;
    }

    /**
     * Starts to describe a group inside this one.
     *
     * @param name any text that is not blank, for messages and reports
     * @return a builder with this group's settings
     */
    public GroupBuilder group(String name) {
        return new GroupBuilder(this, name);
    }

    /** Runs a task once a thread is free. What it throws goes to the {@link ErrorHandler}. */
    @Override
    public void execute(Runnable task) {
        Submissions.orThrow(Submissions.offer(node, entryFor(task), AT_ONCE));
    }

    /**
     * Runs a task as {@link #execute} does, unless the group is full or shut down.
     *
     * @param task the task
     * @return whether it was accepted
     */
    public boolean offer(Runnable task) {
        return Submissions.offer(node, entryFor(task), AT_ONCE) == null;
    }

    /**
     * Runs a task as {@link #execute} does, waiting a while for room if the group is full.
     *
     * @param task the task
     * @param patience how long to wait
     * @return whether it was accepted, which it is not if the group is shut down
     * @throws InterruptedException if the caller is interrupted; the task then never runs
     */
    public boolean offer(Runnable task, Duration patience) throws InterruptedException {
        long nanos = nanos("patience", patience);
        return Submissions.offer(node, entryFor(task), AT_ONCE, nanos) == null;
    }

    /**
     * Runs a task as {@link #execute} does, waiting for room if the group is full.
     *
     * @param task the task
     * @throws RejectedExecutionException if the group is shut down, or if the caller is a callback of the full group, or
     *     holds the only worker or the loop that its tasks need, and so could wait for itself
     * @throws InterruptedException if the caller is interrupted; the task then never runs
     */
    public void put(Runnable task) throws InterruptedException {
        Submissions.orThrow(Submissions.offer(node, entryFor(task), AT_ONCE, Admission.FOR_EVER));
    }

    @Override
    public Job<?> submit(Runnable task) {
        return submit(required(task), false, AT_ONCE);
    }

    @Override
    public <T extends @Nullable Object> Job<T> submit(Runnable task, T result) {
        return submit(new WithResult<>(required(task), result));
    }

    @Override
    public <T extends @Nullable Object> Job<T> submit(Callable<T> task) {
        return submit(required(task), true, AT_ONCE);
    }

    @Override
    public Job<?> schedule(Runnable task, long delay, TimeUnit unit) {
        return submit(required(task), false, Math.max(0, nanos(delay, unit)));
    }

    @Override
    public <T extends @Nullable Object> Job<T> schedule(Callable<T> task, long delay, TimeUnit unit) {
        return submit(required(task), true, Math.max(0, nanos(delay, unit)));
    }

    /** {@inheritDoc} A failure that ends the series also goes to the {@link ErrorHandler}. */
    @Override
    public Job<?> scheduleAtFixedRate(Runnable task, long initialDelay, long period, TimeUnit unit) {
        return repeat(
                required(task), nanos(initialDelay, unit), positiveNanos("period", period, unit), Pace.FIXED_RATE);
    }

    /** {@inheritDoc} A failure that ends the series also goes to the {@link ErrorHandler}. */
    @Override
    public Job<?> scheduleWithFixedDelay(Runnable task, long initialDelay, long delay, TimeUnit unit) {
        return repeat(required(task), nanos(initialDelay, unit), positiveNanos("delay", delay, unit), Pace.FIXED_DELAY);
    }

    /**
     * Starts to describe a task that has a name, time limits or a schedule of its own.
     *
     * @param task the task
     * @return a builder with this group's time limits
     */
    public TaskBuilder<@Nullable Void> task(Runnable task) {
        return new TaskBuilder<>(this, task, TaskBuilder.Kind.RUNNABLE);
    }

    /**
     * Starts to describe a task that has a name, time limits or a schedule of its own.
     *
     * @param task the task
     * @param <T> the type of its result
     * @return a builder with this group's time limits
     */
    public <T extends @Nullable Object> TaskBuilder<T> task(Callable<T> task) {
        return new TaskBuilder<>(this, task, TaskBuilder.Kind.CALLABLE);
    }

    /**
     * Starts to describe a task that returns a stage. Until that stage ends, the task counts as running and keeps its place under
     * the limit, but holds no thread. Its job ends as the stage does. A cancel, a time-out or {@link #shutdownNow} ends the job, and leaves the stage
     * alone.
     *
     * @param task the task
     * @param <T> the type of the stage's result
     * @return a builder with this group's time limits
     */
    public <T extends @Nullable Object> TaskBuilder<T> asyncTask(Callable<? extends CompletionStage<T>> task) {
        return new TaskBuilder<>(this, task, TaskBuilder.Kind.ASYNC);
    }

    /**
     * Is short for {@code task(task).post()}.
     *
     * @param task the task
     * @return its id
     */
    public long post(Runnable task) {
        return task(task).post();
    }

    /**
     * Is short for {@code task(task).after(delay).post()}.
     *
     * @param delay the time until it is due
     * @param task the task
     * @return its id
     */
    public long postAfter(Duration delay, Runnable task) {
        return task(task).after(delay).post();
    }

    /**
     * Is short for {@code task(task).every(period).post()}.
     *
     * @param period the time until its first run, and between runs
     * @param task the task
     * @return its id
     */
    public long postEvery(Duration period, Runnable task) {
        return task(task).every(period).post();
    }

    /**
     * Does {@link Job#tryCancel} for a task that was posted to this group or to one below it.
     *
     * @param id the task's id
     * @return what was found; {@code FINISHED} for any other id
     */
    public Cancellation cancel(long id) {
        Job<?> job = posts.find(this, id);
        return job == null ? Cancellation.FINISHED : job.tryCancel();
    }

    /**
     * Does {@link Job#cancelAndWait} for a task that was posted to this group or to one below it.
     *
     * @param id the task's id
     * @return what was found before the wait; {@code FINISHED} for any other id
     * @throws IllegalStateException if it is called by that task
     * @throws InterruptedException if the caller is interrupted while it waits
     */
    public Cancellation cancelAndWait(long id) throws InterruptedException {
        Job<?> job = posts.find(this, id);
        return job == null ? Cancellation.FINISHED : job.cancelAndWait();
    }

    /**
     * Makes a work item, which runs nothing until it is submitted.
     *
     * @param callback what each submission runs
     * @return the work item, a member of this group until it is closed
     * @throws RejectedExecutionException if the group is shut down
     */
    public Work work(Runnable callback) {
        WorkSource work = new WorkSource(home(), callback);
        work.join();
        return work;
    }

    /**
     * Makes an alarm, which is disarmed.
     *
     * @param callback what runs each time that it rings
     * @return the alarm, a member of this group until it is closed
     * @throws RejectedExecutionException if the group is shut down
     */
    public Alarm alarm(Runnable callback) {
        AlarmSource alarm = new AlarmSource(home(), callback);
        alarm.join();
        return alarm;
    }

    /**
     * Returns the task or the object's callback that the caller is running. Those that never ask pay nothing for this.
     *
     * @return the callback
     * @throws IllegalStateException unless {@link #isCurrent}
     */
    public Callback currentCallback() {
        Frame frame = callersFrame();
        if (frame == null) {
            throw new IllegalStateException(node.label() + " runs no callback on thread "
                    + Log.quote(Thread.currentThread().getName()));
        }
        return RunningCallback.in(frame);
    }

    /**
     * Returns whether the caller is running in this group.
     *
     * @return true in a callback of this group or of one below it
     */
    public boolean isCurrent() {
        return callersFrame() != null;
    }

    @Override
    public <T extends @Nullable Object> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks)
            throws InterruptedException {
        return invokeAll(tasks, Invocations.UNTIMED, TimeUnit.NANOSECONDS);
    }

    @Override
    public <T extends @Nullable Object> List<Future<T>> invokeAll(
            Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit) throws InterruptedException {
        try (Invocations<T> call = new Invocations<>(this, tasks, nanos(timeout, unit))) {
            return call.all();
        }
    }

    @Override
    public <T extends @Nullable Object> T invokeAny(Collection<? extends Callable<T>> tasks)
            throws InterruptedException, ExecutionException {
        try (Invocations<T> call = new Invocations<>(this, tasks, Invocations.UNTIMED)) {
            return Invocations.resultOf(requireNonNull(call.any()));
        }
    }

    @Override
    public <T extends @Nullable Object> T invokeAny(
            Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        try (Invocations<T> call = new Invocations<>(this, tasks, nanos(timeout, unit))) {
            Future<T> decider = call.any();
            if (decider == null) {
                throw new TimeoutException("No task succeeded within " + timeout + " " + unit);
            }
            return Invocations.resultOf(decider);
        }
    }

    /**
     * Returns the group's name.
     *
     * @return the name that its messages carry
     */
    public String name() {
        return node.name();
    }

    /**
     * Returns the group's priority.
     *
     * @return the priority of its tasks
     */
    public Priority priority() {
        return BY_RANK[node.rules.rank()];
    }

    /**
     * Returns how many callbacks may run at once.
     *
     * @return the lowest limit of this group and those above it, or {@link #UNLIMITED}
     */
    public int limit() {
        return node.tightestLimit();
    }

    /**
     * Changes the group's {@linkplain RulesBuilder#limit limit}. Lowering it interrupts nothing.
     *
     * @param limit at least 1, and for a pinned loop no more
     */
    public void setLimit(int limit) {
        Arguments.check(limit == 1 || node.rules.pinned() == null, "limit must be 1 in a pinned loop", limit);
        Steering.setLimit(steerable(), Arguments.limit(limit));
    }

    /**
     * Returns how many tasks may wait to start.
     *
     * @return the lowest capacity of this group and those above it, or {@link #UNLIMITED}
     */
    public int capacity() {
        return node.tightestCapacity();
    }

    /**
     * Changes the group's {@linkplain RulesBuilder#capacity capacity}. Lowering it discards nothing.
     *
     * @param capacity 0 or more
     */
    public void setCapacity(int capacity) {
        Steering.setCapacity(steerable(), Arguments.capacity(capacity));
    }

    /**
     * Stops starting tasks, until {@link #resume} or a shutdown. The group still accepts them, and their time limits keep running.
     * A task that is running, or that a thread has just taken, goes on.
     */
    public void pause() {
        Steering.setPaused(steerable(), true);
    }

    /** Ends this group's own pause. */
    public void resume() {
        Steering.setPaused(node, false);
    }

    /**
     * Returns whether a pause holds up the group's tasks.
     *
     * @return true if this group or one above it is paused
     */
    public boolean isPaused() {
        return node.isHeldUp();
    }

    /**
     * Looks at the task that is next in line, and leaves it there.
     *
     * @return the task, or nothing if none is pending
     */
    public Optional<TaskInfo> peek() {
        return Optional.ofNullable(Peek.next(node)).map(TaskInfo::of);
    }

    /**
     * Reads the group's counts.
     *
     * @return the counts
     */
    public Snapshot snapshot() {
        return Snapshots.ofGroup(node);
    }

    /**
     * Waits until nothing is pending, running or in flight. Tasks that are not due yet, and armed objects, stay as they are, and the group stays open. A
     * paused group with pending tasks is waited for until it is resumed.
     *
     * @throws IllegalStateException if it is called by one of the group's own callbacks
     * @throws InterruptedException if the caller is interrupted
     */
    public void drain() throws InterruptedException {
        var unused = drain(Duration.ofNanos(Long.MAX_VALUE));
    }

    /**
     * Does {@link #drain()} for at most the given time.
     *
     * @param patience how long to wait
     * @return whether the group fell idle in that time
     * @throws IllegalStateException if it is called by one of the group's own callbacks
     * @throws InterruptedException if the caller is interrupted
     */
    public boolean drain(Duration patience) throws InterruptedException {
        long nanos = nanos("patience", patience);
        if (SelfWaits.isInside(node) || (nanos == Long.MAX_VALUE && SelfWaits.holdsUpTasks(node, false))) {
            throw new IllegalStateException(
                    node.label() + " cannot be drained by its own task, or by one that its tasks wait behind");
        }
        return Rest.awaitIdle(node, nanos);
    }

    /**
     * Cancels the tasks that are waiting to start, and leaves the group open. Running tasks, and those that are not due yet, stay as
     * they are. A periodic task loses the run that is due, and goes on. Follow this with {@link #drain()} to wait for the rest.
     *
     * @return the discarded tasks, and once each, the objects that lost callbacks
     */
    public List<TaskInfo> discardPending() {
        return TaskInfo.of(Ending.discardPending(steerable()));
    }

    /**
     * Refuses new tasks, cancels periodic ones, closes the {@linkplain CallbackSource objects} and ends a pause. Every other accepted task and pending callback still runs, a delayed one at its time,
     * and then the group terminates. This does not wait.
     */
    @Override
    public void shutdown() {
        if (!isShutdown()) {
            var unused = stop(Stop.ORDERLY);
        }
        node.engine().lifecycle.ensureWorker();
    }

    /**
     * Refuses new tasks, interrupts running ones, and discards those that have not started. Each discarded task that has
     * or is a {@code Future} is cancelled, so that nobody waits for it in vain.
     *
     * @return the discarded tasks: those given to {@link #execute} as they were given, and the others as their jobs. Objects' callbacks are discarded too, but are not tasks.
     */
    @Override
    public List<Runnable> shutdownNow() {
        List<Runnable> discarded = new ArrayList<>();
        for (Discards.Item item : stop(Stop.NOW)) {
            if (item.kind() == Discards.Kind.TASK) {
                discarded.add(item.handedBack());
            }
        }
        return discarded;
    }

    /**
     * Shuts the group down and waits until it has terminated. After ten seconds it logs what it is waiting for. If the
     * caller is interrupted, it calls {@link #shutdownNow}, goes on waiting, and returns with the interrupt set.
     *
     * @throws IllegalStateException if it is called by one of the group's own callbacks
     */
    @Override
    public void close() {
        Closing.close(this);
    }

    /**
     * Shuts the group down within a grace period. Tasks that would fall due after it are cancelled at once, and the call returns as
     * soon as nothing remains. If the period runs out first, pending tasks are discarded and running ones interrupted, and not
     * waited for. An interrupt of the caller ends the period early, and stays set.
     *
     * @param grace how long the group's tasks have
     * @return what did not finish
     * @throws IllegalStateException if it is called by one of the group's own callbacks
     */
    public CloseReport close(Duration grace) {
        return Closing.closeWithin(this, nanos("grace", grace));
    }

    /**
     * Shuts the group down, discards every task that has not started, and waits for the running ones without interrupting them. An
     * interrupt of the caller ends the wait as a grace period's end would, and stays set.
     *
     * @return what did not finish
     * @throws IllegalStateException if it is called by one of the group's own callbacks
     */
    public CloseReport discardAndClose() {
        return Closing.discardAndClose(this);
    }

    @Override
    public boolean isShutdown() {
        return node.isShutdown();
    }

    /** Returns whether the group is shut down, its tasks have ended, its children have terminated and its resource is closed. */
    @Override
    public boolean isTerminated() {
        return node.isTerminated();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return Rest.awaitTermination(node, nanos(timeout, unit));
    }

    @Override
    public String toString() {
        String phase =
                isTerminated() ? " (terminated) " : isShutdown() ? " (shut down) " : isPaused() ? " (paused) " : " ";
        return node.label() + phase + snapshot();
    }

    List<Discards.Item> stop(Stop stop) {
        return Ending.stop(node, stop);
    }

    /** Returns the node, for a caller that is about to hold up or discard its tasks. */
    Node steerable() {
        return node;
    }

    private Home home() {
        Home known = home;
        if (known == null) {
            known = new GroupHome(this);
            home = known;
        }
        return known;
    }

    /** Returns what is to hold a new job. */
    final Owner owner() {
        return node.isDirect() ? node.engine() : node;
    }

    <T extends @Nullable Object> TaskJob<T> submit(Object task, boolean isCallable, long delayNanos) {
        GroupJob<T> job = terms.isBare()
                ? new GroupJob<>(owner(), task, isCallable)
                : new FullJob<>(this, owner(), task, isCallable, terms, Audience.FUTURE);
        return submitted(job, delayNanos);
    }

    final <J extends GroupJob<?>> J submitted(J job, long delayNanos) {
        Submissions.orThrow(Submissions.offer(node, job, delayNanos));
        return job;
    }

    private Job<?> repeat(Runnable task, long delayNanos, long periodNanos, Pace pace) {
        return submitted(
                new PeriodicJob<>(this, task, false, terms, Audience.FUTURE, periodNanos, pace),
                Math.max(0, delayNanos));
    }

    private Runnable entryFor(Runnable task) {
        return terms.wrapsRun()
                ? new FullJob<>(this, owner(), required(task), false, terms, Audience.NOBODY)
                : Submissions.plain(task);
    }

    private @Nullable Frame callersFrame() {
        Seat seat = node.engine().seats.current();
        Frame frame = seat == null ? null : seat.frame();
        return frame != null && node.owns(frame) ? frame : null;
    }
}
