package dev.millpond.bench.contender;

import dev.millpond.Pool;
import dev.millpond.keyed.Replies;
import dev.millpond.keyed.Ticket;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;

/** A running table of replies that are awaited by key, each with a time-out. */
public interface AwaitedReplies {
    Duration TIMEOUT = Duration.ofSeconds(60);

    /** Returns the contender's own Future, unwrapped. */
    Future<Object> expect(Long key);

    CompletionStage<Object> stageOf(Future<Object> expected);

    boolean complete(Long key, Object reply);

    /** As {@link Timers#settle}. */
    default void settle() throws InterruptedException {}

    static AwaitedReplies start(Contender contender) {
        if (contender != Contender.MILLPOND) {
            return new OnMap(contender.startTimers());
        }
        Replies<Long, Object> replies = Replies.in(Pool.create());
        return new AwaitedReplies() {
            @Override
            public Future<Object> expect(Long key) {
                return replies.expect(key, TIMEOUT);
            }

            @Override
            public CompletionStage<Object> stageOf(Future<Object> expected) {
                return ((Ticket<Object>) expected).stage();
            }

            @Override
            public boolean complete(Long key, Object reply) {
                return replies.complete(key, reply);
            }
        };
    }

    /** One object is the Future, the map's value and the timer's task. */
    final class OnMap implements AwaitedReplies {
        private static final long TIMEOUT_MILLIS = TIMEOUT.toMillis();

        private final Map<Long, Call> calls = new ConcurrentHashMap<>();
        private final Timers timers;

        private OnMap(Timers timers) {
            this.timers = timers;
        }

        @Override
        public Future<Object> expect(Long key) {
            Call call = new Call(key);
            if (calls.putIfAbsent(key, call) != null) {
                throw new IllegalStateException("Key " + key + " is expected already");
            }
            call.timeout = timers.arm(call, TIMEOUT_MILLIS);
            return call;
        }

        @Override
        public CompletionStage<Object> stageOf(Future<Object> expected) {
            return (CompletableFuture<Object>) expected;
        }

        @Override
        public boolean complete(Long key, Object reply) {
            Call call = calls.remove(key);
            if (call == null) {
                return false;
            }
            timers.cancel(call.timeout);
            return call.complete(reply);
        }

        @Override
        public void settle() throws InterruptedException {
            timers.settle();
        }

        @SuppressWarnings("NullAway.Init") // The time-out is set before the request would be sent.
        private final class Call extends CompletableFuture<Object> implements Callback {
            private final Long key;
            private Object timeout;

            Call(Long key) {
                this.key = key;
            }

            @Override
            public void run() {
                if (calls.remove(key, this)) {
                    completeExceptionally(new TimeoutException());
                }
            }
        }
    }
}
