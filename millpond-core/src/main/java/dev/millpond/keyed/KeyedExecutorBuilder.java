package dev.millpond.keyed;

import dev.millpond.internal.check.Arguments;
import dev.millpond.internal.group.Home;
import dev.millpond.internal.group.Node;
import java.time.Duration;

/** The settings of a {@link KeyedExecutor}. By default there is no capacity and no gap. It is not thread-safe. */
public final class KeyedExecutorBuilder {
    final Home home;
    String name;
    int capacity = Node.UNLIMITED;
    int capacityPerKey = Node.UNLIMITED;
    long gapNanos;

    KeyedExecutorBuilder(Home home, String name) {
        this.home = home;
        this.name = name;
    }

    /**
     * Names the executor, for reports and messages. By default it has its group's name.
     *
     * @param name any text that is not blank
     * @return this builder
     */
    public KeyedExecutorBuilder name(String name) {
        this.name = Arguments.text("name", name);
        return this;
    }

    /**
     * Bounds the tasks that have not started, over all keys.
     *
     * @param capacity at least 1
     * @return this builder
     */
    public KeyedExecutorBuilder capacity(int capacity) {
        this.capacity = Arguments.positive("capacity", capacity);
        return this;
    }

    /**
     * Bounds the tasks of any one key that have not started.
     *
     * @param capacity at least 1
     * @return this builder
     */
    public KeyedExecutorBuilder capacityPerKey(int capacity) {
        this.capacityPerKey = Arguments.positive("capacityPerKey", capacity);
        return this;
    }

    /**
     * Keeps a time between the end of a key's task and the start of its next, even if that is submitted later. A gap holds no thread and no place
     * under a limit. The key is remembered until it has passed, and like a timer keeps an open pool's threads alive.
     *
     * @param gap zero or more
     * @return this builder
     */
    public KeyedExecutorBuilder gap(Duration gap) {
        Arguments.check(!Arguments.present("gap", gap).isNegative(), "gap must not be negative", gap);
        this.gapNanos = Arguments.nanos("gap", gap);
        return this;
    }

    /**
     * Makes the executor.
     *
     * @param <K> the type of the keys
     * @return the executor, a member of the group until it is closed
     * @throws java.util.concurrent.RejectedExecutionException if the group is shut down
     */
    public <K> KeyedExecutor<K> build() {
        OrderSource<K> executor = new OrderSource<>(this);
        executor.join();
        return executor;
    }
}
