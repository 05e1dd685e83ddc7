package dev.millpond.keyed;

import dev.millpond.Job;
import dev.millpond.internal.check.Arguments;
import dev.millpond.internal.group.Member;
import dev.millpond.internal.group.Shift;
import dev.millpond.internal.task.Task;
import dev.millpond.internal.timer.TimerNode;
import dev.millpond.internal.worker.Discards;
import dev.millpond.internal.worker.Log;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * A keyed executor.
 *
 * <p><b>Invariant.</b> A key has a strand while it has a task or sits out a gap. The strand is in one place at a time: in line for a shift,
 * with the shift that runs its task, or in the timetable. So no two of its tasks overlap.
 */
final class OrderSource<K> extends KeyedSource<Strand> implements KeyedExecutor<K> {
    private enum Refusal {
        CLOSED,
        KEY_FULL,
        FULL,
        POOL_FULL
    }

    /** How often a submitter looks for room under the pool's limit, which is not announced. */
    private static final long POLL_NANOS = 2_000_000;

    private final int capacity;
    private final int capacityPerKey;
    private final long gapNanos;

    // Guarded by the guard.
    private final Roll<Strand> ready = new Roll<>(false);
    private final RoomWaiters waiters = new RoomWaiters();
    private int pending;
    private int restingWithTasks;

    OrderSource(KeyedExecutorBuilder settings) {
        super(settings.home, settings.name);
        this.capacity = settings.capacity;
        this.capacityPerKey = settings.capacityPerKey;
        this.gapNanos = settings.gapNanos;
        setName(settings.name);
    }

    @Override
    protected String kind() {
        return "keyed executor";
    }

    @Override
    public void execute(K key, Runnable task) {
        int hash = KeyTable.hash(key);
        orThrow(add(key, hash, home.task(owner, task)), key);
    }

    @Override
    public boolean offer(K key, Runnable task) {
        int hash = KeyTable.hash(key);
        return add(key, hash, home.task(owner, task)) == null;
    }

    @Override
    public boolean offer(K key, Runnable task, Duration patience) throws InterruptedException {
        return add(key, task, Arguments.nanos("patience", patience)) == null;
    }

    @Override
    public void put(K key, Runnable task) throws InterruptedException {
        orThrow(add(key, task, couldWaitOnItself() ? 0 : Long.MAX_VALUE), key);
    }

    @Override
    public <T extends @Nullable Object> Job<T> submit(K key, Callable<T> task) {
        return submit(key, task, false);
    }

    @Override
    public <T extends @Nullable Object> Job<T> submitAsync(
            K key, Callable<? extends CompletionStage<? extends T>> task) {
        return submit(key, task, true);
    }

    @SuppressWarnings("unchecked")
    private <T extends @Nullable Object> Job<T> submit(K key, Callable<?> task, boolean isAsync) {
        int hash = KeyTable.hash(key);
        Member job = home.job(owner, task, isAsync);
        orThrow(add(key, hash, job), key);
        return (Job<T>) job;
    }

    @Override
    public int pending() {
        enter();
        try {
            return pending;
        } finally {
            leave();
        }
    }

    private @Nullable Refusal add(K key, int hash, Runnable task) {
        Refusal refusal = Refusal.CLOSED;
        enterBesideHand();
        try {
            refusal = isClosed() ? Refusal.CLOSED : admit(key, hash, task);
            return refusal;
        } finally {
            leave();
            discardIfRefused(task, refusal);
        }
    }

    /** Waits for room for up to the given time. */
    private @Nullable Refusal add(K key, Runnable given, long nanos) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        int hash = KeyTable.hash(key);
        Runnable task = home.task(owner, given);
        Refusal refusal = Refusal.CLOSED;
        Object line = null;
        enterBesideHand();
        try {
            for (long left = nanos; ; ) {
                refusal = isClosed() ? Refusal.CLOSED : admit(key, hash, task);
                if (refusal == null || refusal == Refusal.CLOSED || left <= 0) {
                    return refusal;
                }
                Object full = refusal == Refusal.KEY_FULL ? table.find(key, hash) : this;
                waiters.move(line, full);
                line = full;
                left -= parkOutside(refusal == Refusal.POOL_FULL ? Math.min(left, POLL_NANOS) : left);
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
            }
        } finally {
            waiters.move(line, null);
            leave();
            discardIfRefused(task, refusal);
        }
    }

    private static void discardIfRefused(Runnable task, @Nullable Refusal refusal) {
        if (refusal != null && task instanceof Member job) {
            job.discard();
        }
    }

    private @Nullable Refusal admit(K key, int hash, Runnable task) {
        Strand strand = lookUp(key, hash);
        if ((pending >= capacity || (strand != null && strand.size >= capacityPerKey)) && recall()) {
            strand = table.find(key, hash);
        }
        if (strand != null && strand.size >= capacityPerKey) {
            return Refusal.KEY_FULL;
        }
        if (pending >= capacity || !poolHasRoom()) {
            return pending >= capacity ? Refusal.FULL : Refusal.POOL_FULL;
        }
        if (strand == null) {
            strand = open(key, hash);
        }
        strand.add(task);
        count(strand, 1);
        try {
            noteArrival();
        } catch (Throwable outOfMemory) {
            var unused = strand.takeLast();
            count(strand, -1);
            throw outOfMemory;
        }
        return null;
    }

    private Strand open(K key, int hash) {
        Strand strand = new Strand(owner, key, hash);
        table.add(strand);
        try {
            ready.add(strand);
        } catch (Throwable outOfMemory) {
            table.remove(strand);
            throw outOfMemory;
        }
        return strand;
    }

    private void orThrow(@Nullable Refusal refusal, K key) {
        if (refusal == null) {
            return;
        }
        String full = node.label() + ": its " + label() + " is full, ";
        throw switch (refusal) {
            case CLOSED -> refusal();
            case KEY_FULL ->
                new RejectedExecutionException(full + "with " + capacityPerKey + " pending tasks for key "
                        + Log.quote(Log.nameOf(key)) + ", its capacityPerKey");
            case FULL -> new RejectedExecutionException(full + "with " + capacity + " pending tasks, its capacity");
            case POOL_FULL -> new RejectedExecutionException(full + bounds());
        };
    }

    /** Does what follows from a strand's having gained or lost a task other than by a start. */
    private void count(Strand strand, int change) {
        pending += change;
        if (change < 0) {
            noteRoom(strand);
        }
        if (strand.phase == Strand.RESTING && (strand.size == 0 || strand.size == change)) {
            restingWithTasks += change;
        }
        if (strand.size == 0 && strand.phase == Strand.READY) {
            ready.remove(strand);
            table.remove(strand);
        } else if (strand.size == 0 && strand.phase == Strand.RESTING && isClosed()) {
            endRest(strand);
        }
    }

    private void endRest(Strand strand) {
        passOn(strand);
        times.remove(strand);
        restingWithTasks -= strand.size > 0 ? 1 : 0;
    }

    private void passOn(Strand strand) {
        if (strand.size > 0) {
            ready.add(strand);
        } else {
            table.remove(strand);
        }
        strand.phase = Strand.READY;
    }

    @Override
    protected boolean hasStartable() {
        return !ready.isEmpty();
    }

    @Override
    protected int readyCount() {
        return ready.size();
    }

    /** A gap begins when its task ends, and a submitter that waits must hear of a start at once. */
    @Override
    protected int foresee(Object held, @Nullable Runnable[] tasks) {
        return gapNanos == 0 && waiters.isEmpty() ? ready.peek(tasks, Strand::peekPlain) : 0;
    }

    @Override
    protected boolean awaitsTime() {
        return restingWithTasks > 0;
    }

    @Override
    protected @Nullable Runnable claim(Shift shift) {
        if (ready.isEmpty()) {
            return null;
        }
        Strand strand = ready.take();
        strand.phase = Strand.RUNNING;
        shift.held = strand;
        pending--;
        noteRoom(strand);
        return strand.take();
    }

    private void noteRoom(Strand strand) {
        waiters.noteRoom(strand);
        waiters.noteRoom(this);
    }

    @Override
    protected void release(Object held) {
        Strand strand = (Strand) held;
        if (gapNanos == 0 || (strand.size == 0 && isClosed())) {
            passOn(strand);
            return;
        }
        long now = node.now();
        times.add(strand, TimerNode.after(now, gapNanos), now);
        strand.phase = Strand.RESTING;
        restingWithTasks += strand.size > 0 ? 1 : 0;
    }

    @Override
    void comeDue(Strand strand, long now) {
        endRest(strand);
    }

    @Override
    protected void forgetCancelled(Task task) {
        if (((Member) task).whereabouts instanceof Strand strand) {
            strand.remove((Member) task);
            count(strand, -1);
        }
    }

    @Override
    protected void windUp(Discards discards) {
        waiters.wakeAll();
        for (Strand strand : table.entries()) {
            if (strand.phase == Strand.RESTING && strand.size == 0) {
                endRest(strand);
            }
        }
    }

    @Override
    protected void discard(Discards discards) {
        table.entries().forEach(strand -> discardBeyond(0, strand, discards));
    }

    @Override
    protected void discardAfter(long time, Discards discards) {
        if (gapNanos == 0) {
            return;
        }
        long now = node.now();
        for (Strand strand : table.entries()) {
            long soonest = strand.phase == Strand.RESTING
                    ? strand.deadline()
                    : TimerNode.after(now, strand.phase == Strand.RUNNING ? gapNanos : 0);
            long kept = soonest <= time ? (time - soonest) / gapNanos + 1 : strand.phase == Strand.READY ? 1 : 0;
            discardBeyond(kept, strand, discards);
        }
    }

    private void discardBeyond(long kept, Strand strand, Discards discards) {
        Deque<Runnable> tasks = new ArrayDeque<>();
        while (strand.size > kept) {
            tasks.push(strand.takeLast());
            count(strand, -1);
        }
        tasks.forEach(task -> discards.add(node, task));
    }

    @Override
    protected boolean holds(Task task) {
        return ((Member) task).whereabouts instanceof Strand && !task.isDone();
    }

    @Override
    protected boolean waitsBehind(Task task, Object held) {
        return ((Member) task).whereabouts == held;
    }

    @Override
    int load() {
        return pending + 2 * table.size();
    }
}
