package dev.millpond.keyed;

import dev.millpond.CallbackSource;
import dev.millpond.Group;
import dev.millpond.Job;
import dev.millpond.internal.group.Home;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks in order per key: one key's tasks one at a time, in the order that they were submitted, and different keys' in parallel as far as
 * the group's limit allows. Each happens-before the next of its key. Keys take turns, a task each, so a slow or busy key holds up no
 * other. A key with no task costs nothing.
 *
 * <p>A task that throws or is cancelled does not stop its key. Drains wait for every task, whether it waits behind another, sits out a gap or awaits
 * its stage. {@link #close} refuses further tasks, and those that were accepted still run. A bounded close of the group at once discards those that gaps would keep past its grace period.
 *
 * <p>An untimed wait by a callback for a task that has not started throws {@link IllegalStateException} if that task is behind the
 * caller, or if the group's limit or the pool's maximum leaves no room to start it.
 *
 * @param <K> the type of the keys
 */
public sealed interface KeyedExecutor<K> extends CallbackSource permits OrderSource {
    /**
     * Starts to describe an executor.
     *
     * @param group whose rules its tasks keep
     * @return a builder
     */
    static KeyedExecutorBuilder in(Group group) {
        return new KeyedExecutorBuilder(Home.of(group), group.name());
    }

    /**
     * Runs a task after those of its key. What it throws goes to the {@link dev.millpond.ErrorHandler}.
     *
     * @param key its key
     * @param task what to run
     * @throws java.util.concurrent.RejectedExecutionException if the key, the executor or the pool is full, or the group is shut down
     * @throws IllegalStateException if the executor is closed
     */
    void execute(K key, Runnable task);

    /**
     * Does {@link #execute}, but answers instead of throwing.
     *
     * @param key its key
     * @param task what to run
     * @return false if the task was refused, and so never runs
     */
    boolean offer(K key, Runnable task);

    /**
     * Does {@link #offer(Object, Runnable)}, waiting a while for room if the key or the executor is full.
     *
     * @param key its key
     * @param task what to run
     * @param patience how long to wait
     * @return false if the task was refused, and so never runs
     * @throws InterruptedException if the caller is interrupted; the task then never runs
     */
    boolean offer(K key, Runnable task, Duration patience) throws InterruptedException;

    /**
     * Does {@link #execute}, waiting for room if the key or the executor is full. A caller that could be waiting for itself is refused instead: one
     * of the executor's own tasks, or a callback that holds a place under a limit which those tasks need.
     *
     * @param key its key
     * @param task what to run
     * @throws InterruptedException if the caller is interrupted; the task then never runs
     */
    void put(K key, Runnable task) throws InterruptedException;

    /**
     * Does {@link #execute} for a task with a result. Cancelling the job frees its place at once.
     *
     * @param key its key
     * @param task what to run
     * @param <T> the type of the result
     * @return the job
     */
    <T extends @Nullable Object> Job<T> submit(K key, Callable<T> task);

    /**
     * Does {@link #submit} for a task that returns a stage. It keeps its key's turn, and its place under the group's limit, until that ends, and
     * holds no thread meanwhile.
     *
     * @param key its key
     * @param task what starts the work
     * @param <T> the type of the result
     * @return the job, which ends with the stage
     */
    <T extends @Nullable Object> Job<T> submitAsync(K key, Callable<? extends CompletionStage<? extends T>> task);

    /**
     * Returns how many tasks have not started.
     *
     * @return the count, over all keys
     */
    int pending();
}
