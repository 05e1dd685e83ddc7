package dev.millpond;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;

/** The untimed ways to hand a pool a task and wait for its result. */
enum NestedWait {
    GET,
    INVOKE_ALL,
    INVOKE_ANY;

    <T> T on(Pool pool, Callable<T> task) throws InterruptedException, ExecutionException {
        return switch (this) {
            case GET -> pool.submit(task).get();
            case INVOKE_ALL -> pool.invokeAll(List.of(task)).get(0).get();
            case INVOKE_ANY -> pool.invokeAny(List.of(task));
        };
    }
}
