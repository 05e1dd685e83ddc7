package dev.millpond.keyed;

import static dev.millpond.support.Eventually.awaitZero;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.Pool;
import dev.millpond.support.Caller;
import dev.millpond.support.Fixture;
import dev.millpond.support.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RepliesStressTest extends Fixture {
    private static final int ROUNDS = 100;
    private static final int KEYS = 64;
    private static final Duration HOUR = Duration.ofHours(1);

    private final Pool pool = pool(0, 2);
    private final IOException reset = new IOException("reset");

    @Test
    void aReplyATimeOutAFailureAndACancelAgreeOnWhichEndedEachExpectation() throws Exception {
        Replies<Integer, Integer> replies = Replies.in(pool);
        var random = new Random(1);
        for (int round = 0; round < ROUNDS; round++) {
            List<Ticket<Integer>> tickets = new CopyOnWriteArrayList<>();
            var start = new CyclicBarrier(4);
            long lag = random.nextInt(50_000);
            Caller<List<Integer>> completer = race(start, () -> keysWhere(key -> replies.complete(key, key)));
            Caller<List<Integer>> canceller =
                    race(start, () -> keysWhere(key -> tickets.get(key).cancel(false)));
            Caller<Integer> failer = race(start, () -> {
                Threads.spin(lag);
                return replies.failAll(reset);
            });
            var stagesRun = new CountDownLatch(KEYS);
            for (int key = 0; key < KEYS; key++) {
                tickets.add(replies.expect(key, Duration.ofNanos(random.nextInt(500_000))));
                tickets.get(key).stage().whenComplete((reply, failure) -> stagesRun.countDown());
            }

            start.await();

            assertThat(completer.result())
                    .isEqualTo(keysWhere(key -> Integer.valueOf(key).equals(outcome(tickets.get(key)))));
            assertThat(failer.result())
                    .isEqualTo(keysWhere(key -> reset.equals(outcome(tickets.get(key))))
                            .size());
            assertThat(canceller.result())
                    .isEqualTo(keysWhere(key -> tickets.get(key).isCancelled()));
            awaitZero(stagesRun);
            assertThat(replies.size()).isZero();
        }
    }

    @Test
    void noExpectationSlipsInBehindACloseWithACause() throws Exception {
        for (int round = 0; round < ROUNDS; round++) {
            Replies<Integer, Integer> replies = Replies.in(pool);
            var start = new CyclicBarrier(2);
            Caller<List<Ticket<Integer>>> client = race(
                    start,
                    () -> IntStream.range(0, 10 * KEYS)
                            .mapToObj(key -> replies.expect(key, HOUR))
                            .takeWhile(Ticket::isAccepted)
                            .toList());

            start.await();
            Threads.spin(round * 1_000L);
            int failed = replies.close(reset);

            assertThat(client.result()).hasSize(failed).allMatch(ticket -> reset.equals(outcome(ticket)));
        }
    }

    private static <T> Caller<T> race(CyclicBarrier start, Callable<T> call) {
        return Caller.start(() -> {
            start.await();
            return call.call();
        });
    }

    private static List<Integer> keysWhere(IntPredicate test) {
        return IntStream.range(0, KEYS).filter(test).boxed().toList();
    }

    /** Waits for the reply, or what the ticket failed with. */
    private static Object outcome(Ticket<Integer> ticket) {
        return ticket.stage()
                .<Object>handle((reply, failure) -> failure == null ? reply : failure)
                .toCompletableFuture()
                .join();
    }
}
