package dev.millpond.bench.contender;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Any {@link ScheduledExecutorService}. */
record ExecutorTimers(ScheduledExecutorService service) implements Timers {
    @Override
    public Future<?> arm(Callback callback, long delayMillis) {
        return service.schedule(callback, delayMillis, TimeUnit.MILLISECONDS);
    }

    @Override
    public void cancel(Object handle) {
        ((Future<?>) handle).cancel(false);
    }

    /** ForkJoinPool passes arms and cancels to its scheduler thread in one list, which this marker joins last. */
    @Override
    public void settle() throws InterruptedException {
        try {
            service.schedule(() -> {}, 1, TimeUnit.MICROSECONDS).get();
        } catch (ExecutionException e) {
            throw new IllegalStateException("An empty timer failed", e);
        }
    }
}
