package dev.millpond;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;

/** The untimed ways to hand a pool or a group a task and wait for its result. */
enum NestedWait {
    GET,
    INVOKE_ALL,
    INVOKE_ANY;

    <T> T on(Group group, Callable<T> task) throws InterruptedException, ExecutionException {
        return switch (this) {
            case GET -> group.submit(task).get();
            case INVOKE_ALL -> group.invokeAll(List.of(task)).get(0).get();
            case INVOKE_ANY -> group.invokeAny(List.of(task));
        };
    }
}
