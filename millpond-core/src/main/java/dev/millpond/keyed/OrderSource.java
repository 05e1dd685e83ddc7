package dev.millpond.keyed;

import dev.millpond.Job;
import dev.millpond.internal.group.Member;
import dev.millpond.internal.group.Shift;
import dev.millpond.internal.task.Task;
import dev.millpond.internal.timer.TimerNode;
import dev.millpond.internal.worker.Discards;
import dev.millpond.internal.worker.Log;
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

    private final int capacity;
    private final int capacityPerKey;
    private final long gapNanos;

    // Guarded by the guard.
    private final Roll<Strand> ready = new Roll<>();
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
        enter();
        try {
            refusal = isClosed() ? Refusal.CLOSED : admit(key, hash, task);
            return refusal;
        } finally {
            leave();
            if (refusal != null && task instanceof Member job) {
                job.discard();
            }
        }
    }

    private @Nullable Refusal admit(K key, int hash, Runnable task) {
        Strand strand = table.find(key, hash);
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
            strand.takeBack();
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
        times.remove(strand);
        restingWithTasks -= strand.size > 0 ? 1 : 0;
        passOn(strand);
    }

    private void passOn(Strand strand) {
        strand.phase = Strand.READY;
        if (strand.size > 0) {
            ready.add(strand);
        } else {
            table.remove(strand);
        }
    }

    @Override
    protected boolean hasStartable() {
        return !ready.isEmpty();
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
        return strand.take();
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
    protected void withdraw(Task task) {
        enter();
        try {
            if (((Member) task).whereabouts instanceof Strand strand) {
                strand.remove((Member) task);
                count(strand, -1);
            }
        } finally {
            leave();
        }
    }

    @Override
    protected void windUp(Discards discards) {
        for (Strand strand : table.entries()) {
            if (strand.phase == Strand.RESTING && strand.size == 0) {
                endRest(strand);
            }
        }
    }

    @Override
    protected void discard(Discards discards) {
        for (Strand strand : table.entries()) {
            while (strand.size > 0) {
                discards.add(node, strand.take());
                count(strand, -1);
            }
        }
    }

    @Override
    protected boolean waitsBehind(Task task, Object held) {
        return ((Member) task).whereabouts == held;
    }

    @Override
    int load() {
        return Math.max(pending, table.size());
    }
}
