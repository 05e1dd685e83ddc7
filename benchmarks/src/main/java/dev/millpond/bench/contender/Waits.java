package dev.millpond.bench.contender;

import dev.millpond.Pool;
import dev.millpond.waits.Event;
import dev.millpond.waits.Wakeup;
import dev.millpond.waits.Watch;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Waits with a time-out, whose callbacks run on a pool and begin the next wait. */
public final class Waits {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private Waits() {}

    /** Returns what signals each wait. That may be used again once the wait's callback has run {@code signalled}. */
    public static Runnable[] start(Contender contender, int count, Runnable signalled) {
        if (contender == Contender.MILLPOND) {
            Pool pool = Pool.create();
            return IntStream.range(0, count)
                    .mapToObj(i -> watched(pool, signalled))
                    .toArray(Runnable[]::new);
        }
        Executor pool = contender.startTasks();
        return IntStream.range(0, count)
                .mapToObj(i -> new Promise(pool, signalled))
                .toArray(Runnable[]::new);
    }

    private static Runnable watched(Pool pool, Runnable signalled) {
        Event event = Event.autoReset(false);
        Watch watch = Watch.in(pool, wakeup -> {
            if (wakeup.cause() == Wakeup.Cause.SIGNALLED) {
                wakeup.watch().arm(event, TIMEOUT);
                signalled.run();
            }
        });
        watch.arm(event, TIMEOUT);
        return event::set;
    }

    private static final class Promise implements Runnable, BiConsumer<Boolean, @Nullable Throwable> {
        private final Executor pool;
        private final Runnable signalled;
        private CompletableFuture<Boolean> future;

        Promise(Executor pool, Runnable signalled) {
            this.pool = pool;
            this.signalled = signalled;
            this.future = await();
        }

        private CompletableFuture<Boolean> await() {
            var next = new CompletableFuture<Boolean>();
            var unused =
                    next.orTimeout(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS).whenCompleteAsync(this, pool);
            return next;
        }

        @Override
        public void run() {
            future.complete(true);
        }

        @Override
        public void accept(Boolean result, @Nullable Throwable timeout) {
            if (timeout == null) {
                future = await();
                signalled.run();
            }
        }
    }
}
