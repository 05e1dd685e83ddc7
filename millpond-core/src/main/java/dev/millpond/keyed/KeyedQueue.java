package dev.millpond.keyed;

import dev.millpond.CallbackSource;
import dev.millpond.Group;
import dev.millpond.Priority;
import dev.millpond.internal.group.Home;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A queue with at most one waiting task per key. A key is taken from when its task is accepted until that starts, times out or is
 * removed, and every accepted task ends in exactly one of those three ways. A key that is free can be added again, even by its own handler; the new
 * task then waits for the running one.
 *
 * <p>A task is <i>ready</i> or <i>held</i>. Ready tasks start highest {@link Priority} first, and within one priority in the order that they
 * became ready; a lower priority gets one start in 64. A held task takes its key and a place, and its time-out runs, but it does not start. Drains and {@link #discardPending} ignore it.
 *
 * <p>{@link #close}, and the group's shutdown, refuse further adds and let the ready tasks run. A task that is held for a time becomes ready
 * at once, since nothing more can be merged into it. One that is held until it is marked ready is cancelled, with a warning in the log. {@link
 * #closeNow} hands back all that have not started. No close or discard keeps a task that has timed out from the handler.
 *
 * @param <K> the type of the keys
 * @param <V> the type of the tasks' values, which are never null
 * @param <R> the type of the handler's results, or {@code Void}
 */
public sealed interface KeyedQueue<K, V, R extends @Nullable Object> extends CallbackSource permits QueueSource {
    /**
     * What a queue does with its tasks. Both methods run as callbacks of its group, and what they throw goes to the {@link
     * dev.millpond.ErrorHandler}.
     *
     * @param <K> the type of the keys
     * @param <V> the type of the values
     * @param <R> the type of the results
     */
    @FunctionalInterface
    interface Handler<K, V, R extends @Nullable Object> {
        /**
         * Processes a task. Calls for one key never overlap, and each happens-before the next.
         *
         * @param key its key, which is free again
         * @param value its value, after any merges
         * @return the result of its tickets
         * @throws Exception which its tickets also fail with
         */
        R process(K key, V value) throws Exception;

        /**
         * Receives a task that did not start in time. It needs a thread and a place in the group, but not one under the queue's limit, and may overlap a run of its key. By default it throws, so
         * that the error handler hears of the task.
         *
         * @param key its key, which is free again
         * @param value its value, after any merges
         * @throws Exception for the error handler
         */
        default void timedOut(K key, V value) throws Exception {
            throw new TimeoutException("The task did not start within its keyed queue's timeout");
        }
    }

    /**
     * A queue's tasks at one moment.
     *
     * @param held those that are held
     * @param ready those that are ready, even if they wait for a running task with their key
     * @param running those that are being processed
     */
    record Counts(int held, int ready, int running) {}

    /**
     * Starts to describe a queue.
     *
     * @param group whose rules its callbacks keep
     * @return a builder
     */
    static KeyedQueueBuilder in(Group group) {
        return new KeyedQueueBuilder(Home.of(group));
    }

    /**
     * Adds a ready task of normal priority.
     *
     * @param key its key
     * @param value its value
     * @return the ticket, which says whether it was accepted
     */
    default Ticket<R> add(K key, V value) {
        return add(key, value, Priority.NORMAL);
    }

    /**
     * Adds a ready task. An add whose key is taken is a duplicate, or joins the waiting task, even if the queue is full. A task that is joined
     * keeps its priority, its time-out and its context. If it is held for a time, that ends no later than this add's own hold would have.
     *
     * @param key its key
     * @param value its value
     * @param priority its rank among this queue's tasks
     * @return the ticket, which says whether it was accepted
     */
    Ticket<R> add(K key, V value, Priority priority);

    /**
     * Adds a task of normal priority that is held until it is {@linkplain #markReady marked ready}.
     *
     * @param key its key
     * @param value its value
     * @return the ticket, which says whether it was accepted
     */
    default Ticket<R> addHeld(K key, V value) {
        return addHeld(key, value, Priority.NORMAL);
    }

    /**
     * Adds a task that is held until it is {@linkplain #markReady marked ready}.
     *
     * @param key its key
     * @param value its value
     * @param priority its rank among this queue's tasks
     * @return the ticket, which says whether it was accepted
     */
    Ticket<R> addHeld(K key, V value, Priority priority);

    /**
     * Adds a task of normal priority that is held for a time, to gather merges or before a retry.
     *
     * @param key its key
     * @param value its value
     * @param hold after how long it becomes ready, which no merge extends
     * @return the ticket, which says whether it was accepted
     */
    default Ticket<R> addHeld(K key, V value, Duration hold) {
        return addHeld(key, value, hold, Priority.NORMAL);
    }

    /**
     * Adds a task that is held for a time.
     *
     * @param key its key
     * @param value its value
     * @param hold after how long it becomes ready, which no merge extends; if it is zero or negative, at once
     * @param priority its rank among this queue's tasks
     * @return the ticket, which says whether it was accepted
     */
    Ticket<R> addHeld(K key, V value, Duration hold, Priority priority);

    /**
     * Makes a held task ready, even before its time.
     *
     * @param key its key
     * @return false if no task is held under the key
     */
    boolean markReady(K key);

    /**
     * Looks up a task that has not started.
     *
     * @param key its key
     * @return its value, or nothing if the key is free
     */
    Optional<V> peek(K key);

    /**
     * Removes a task that has not started, and cancels its tickets. The handler never sees it.
     *
     * @param key its key
     * @return its value, or nothing if the key is free
     */
    Optional<V> remove(K key);

    /**
     * Counts the tasks.
     *
     * @return the counts
     */
    Counts counts();

    /**
     * Refuses further adds, and removes the tasks that have not started, without waiting for those that have. A task that has timed out still
     * goes to the handler. It may be repeated, and called by the handler.
     *
     * @return the tasks, whose tickets are cancelled: the ready ones by priority and age, and then the held ones
     */
    List<KeyedTask<K, V>> closeNow();
}
