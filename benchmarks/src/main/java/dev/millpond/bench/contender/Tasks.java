package dev.millpond.bench.contender;

import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** A running pool. */
public interface Tasks extends Executor {
    /** By default, what users of a plain {@link Executor} write. */
    default <T> Future<T> submit(Callable<T> task) {
        var future = new FutureTask<>(task);
        execute(future);
        return future;
    }

    static Tasks of(ExecutorService service) {
        return new Tasks() {
            @Override
            public void execute(Runnable task) {
                service.execute(task);
            }

            @Override
            public <T> Future<T> submit(Callable<T> task) {
                return service.submit(task);
            }
        };
    }
}
