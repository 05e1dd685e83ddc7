package dev.millpond.keyed;

import dev.millpond.internal.check.Arguments;
import dev.millpond.internal.group.Home;
import dev.millpond.internal.group.Node;
import dev.millpond.internal.timer.TimerNode;
import java.time.Duration;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** The settings of a {@link KeyedQueue}. By default there is no capacity, no time-out and no limit but the group's. It is not thread-safe. */
public final class KeyedQueueBuilder {
    final Home home;
    int capacity = Node.UNLIMITED;
    int limit = Node.UNLIMITED;
    long timeoutNanos = TimerNode.NEVER;
    private @Nullable String name;

    KeyedQueueBuilder(Home home) {
        this.home = home;
    }

    /**
     * Names the queue, for reports and messages.
     *
     * @param name any text that is not blank
     * @return this builder
     */
    public KeyedQueueBuilder name(String name) {
        this.name = Arguments.text("name", name);
        return this;
    }

    /**
     * Bounds the tasks that are held or ready. Running ones do not count. The queue is also full while as many, and at least 1,024, have timed out and wait for the handler.
     *
     * @param capacity at least 1
     * @return this builder
     */
    public KeyedQueueBuilder capacity(int capacity) {
        this.capacity = Arguments.positive("capacity", capacity);
        return this;
    }

    /**
     * Bounds the tasks that are processed at once. As many again may be in {@link KeyedQueue.Handler#timedOut}.
     *
     * @param limit at least 1
     * @return this builder
     */
    public KeyedQueueBuilder limit(int limit) {
        this.limit = Arguments.limit(limit);
        return this;
    }

    /**
     * Bounds the time from a task's acceptance to its start, held or not. When it passes, the key and the place are freed and the tickets
     * fail, even if no worker is free. The task then goes to {@link KeyedQueue.Handler#timedOut}.
     *
     * @param timeout a positive time
     * @return this builder
     */
    public KeyedQueueBuilder timeout(Duration timeout) {
        this.timeoutNanos = Arguments.positiveNanos("timeout", timeout);
        return this;
    }

    /**
     * Makes a queue that refuses an add whose key is taken.
     *
     * @param handler what processes the tasks
     * @param <K> the type of the keys
     * @param <V> the type of the values
     * @param <R> the type of the results
     * @return the queue, a member of the group until it is closed
     * @throws java.util.concurrent.RejectedExecutionException if the group is shut down
     */
    public <K, V, R extends @Nullable Object> KeyedQueue<K, V, R> build(KeyedQueue.Handler<K, V, R> handler) {
        return make(null, handler);
    }

    /**
     * Makes a queue in which an add whose key is taken shares the waiting task's result. Its own value is dropped.
     *
     * @param handler what processes the tasks
     * @param <K> the type of the keys
     * @param <V> the type of the values
     * @param <R> the type of the results
     * @return the queue, a member of the group until it is closed
     * @throws java.util.concurrent.RejectedExecutionException if the group is shut down
     */
    public <K, V, R extends @Nullable Object> KeyedQueue<K, V, R> buildSharing(KeyedQueue.Handler<K, V, R> handler) {
        return make((waiting, added) -> waiting, handler);
    }

    /**
     * Makes a queue in which an add whose key is taken is merged into the waiting task, and shares its result.
     *
     * @param merge gives the task's new value from the waiting one and the added one, so {@code (waiting, added) -> added} replaces it. It runs
     *     once, inside the add and under the queue's lock, so it must be short and must not use the queue. If it throws or returns
     *     null, the add throws and the task keeps its value.
     * @param handler what processes the tasks
     * @param <K> the type of the keys
     * @param <V> the type of the values
     * @param <R> the type of the results
     * @return the queue, a member of the group until it is closed
     * @throws java.util.concurrent.RejectedExecutionException if the group is shut down
     */
    public <K, V, R extends @Nullable Object> KeyedQueue<K, V, R> buildMerging(
            BinaryOperator<V> merge, KeyedQueue.Handler<K, V, R> handler) {
        return make(Arguments.present("merge", merge), handler);
    }

    private <K, V, R extends @Nullable Object> KeyedQueue<K, V, R> make(
            @Nullable BinaryOperator<V> merge, KeyedQueue.Handler<K, V, R> handler) {
        QueueSource<K, V, R> queue = new QueueSource<>(this, merge, Arguments.present("handler", handler));
        if (name != null) {
            queue.setName(name);
        }
        queue.join();
        return queue;
    }
}
