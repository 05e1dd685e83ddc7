package dev.millpond;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** A {@code Runnable} with the result that its job is to have. Unlike the JDK's adapter, it can give the task back. */
record WithResult<T extends @Nullable Object>(Runnable task, T result) implements Callable<T> {
    @Override
    public T call() {
        task.run();
        return result;
    }

    @Override
    public String toString() {
        return task.toString();
    }
}
