package dev.millpond;

import dev.millpond.internal.worker.Engine;
import org.jspecify.annotations.Nullable;

/** A job for a {@link Runnable}. An adapter to {@code Callable} would add more than half to each timer's size. */
class RunnableJob extends PoolJob<@Nullable Void> {
    RunnableJob(Engine engine, Runnable task) {
        super(engine, task);
    }

    @Override
    final @Nullable Object invoke(Object task) {
        ((Runnable) task).run();
        return null;
    }
}
