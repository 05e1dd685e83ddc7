package dev.millpond.internal.group;

import dev.millpond.internal.check.Arguments;
import dev.millpond.internal.worker.Engine;
import java.util.Objects;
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
}
