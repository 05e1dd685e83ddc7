package dev.millpond.internal.group;

import dev.millpond.internal.check.Arguments;
import dev.millpond.internal.task.Task;
import dev.millpond.internal.worker.Engine;
import dev.millpond.internal.worker.Owner;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A group as its objects see it. The API provides it, since the packages above cannot look inside a group. */
public abstract class Home {
    private static volatile @Nullable Function<Object, Home> finder;

    final Node node;

    protected Home(Node node) {
        this.node = node;
    }

    public static void provide(Function<Object, Home> findWith) {
        finder = findWith;
    }

    /** Returns the home that a {@code Group} is. */
    public static Home of(Object group) {
        Arguments.present("group", group);
        return Objects.requireNonNull(finder).apply(group);
    }

    /** Returns the group above, or null for a pool. */
    public final @Nullable Home parent() {
        return node.parent == null ? null : of(Objects.requireNonNull(node.parent.face));
    }

    public final Engine engine() {
        return node.engine();
    }

    /** Captures the caller's context, or returns null if the group has no hook. */
    protected abstract @Nullable Object capture();

    /** Returns what runs a call in its context and under the group's limit on running time. */
    protected abstract Runnable dress(Call call);

    /** Returns a task that has no job, on the group's terms, for an object to hold. If that is a {@link Member}, it must be run or discarded. */
    public abstract Runnable task(Owner holder, Runnable task);

    /** Returns a {@code Job} on the group's terms, for an object to hold. It must be run or discarded. */
    public abstract Member job(Owner holder, Callable<?> task, boolean isAsync);

    /** Runs the code of an object's own kind of task, which has started, in its context and under the group's limit on running time. */
    public abstract @Nullable Object call(Task task, @Nullable Object context, Callable<?> code) throws Exception;

    /** Says that a task has passed that limit. */
    public abstract TimeoutException ranTooLong();
}
