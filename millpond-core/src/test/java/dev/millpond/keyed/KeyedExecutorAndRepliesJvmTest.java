package dev.millpond.keyed;

import static dev.millpond.support.Tasks.NOTHING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.Group;
import dev.millpond.Pool;
import dev.millpond.support.ForkedJvm;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Small heaps and the JVM's exit. No program here closes its pool. */
@Tag("once")
class KeyedExecutorAndRepliesJvmTest {
    private static final Duration HOUR = Duration.ofHours(1);

    @Test
    void aRunawayProducerIsRefusedByEachFaceBeforeTheHeapIsFull() throws Exception {
        assertThat(ForkedJvm.run(RunawayProducers.class, 24))
                .containsExactly("execute", "one key", "submit", "async", "expect", "add", "held for a time");
    }

    @Test
    void keysAndJobsThatHaveEndedTakeNoMemory() throws Exception {
        assertThat(ForkedJvm.run(Churn.class, 12)).containsExactly("done");
    }

    @Test
    void aTaskBehindAGapKeepsTheJvmAliveAndNeitherAnEmptyGapNorAnEndedExpectationDoes() throws Exception {
        assertThat(ForkedJvm.run(Exit.class, 32)).containsExactly("ran after its gap");
    }

    private static Group pausedGroup() {
        Group group = Pool.builder().daemon(true).build().group("paused").build();
        group.pause();
        return group;
    }

    static final class RunawayProducers {
        private static final int FEWEST = 10_000;

        public static void main(String[] args) {
            flood("execute", group -> {
                KeyedExecutor<Integer> executor = KeyedExecutor.in(group).build();
                return key -> executor.offer(key, holding(new byte[8]));
            });
            flood("one key", group -> {
                KeyedExecutor<Integer> executor = KeyedExecutor.in(group).build();
                return key -> executor.offer(0, holding(new byte[8]));
            });
            flood("submit", group -> {
                KeyedExecutor<Integer> executor = KeyedExecutor.in(group).build();
                return key -> accepts(() -> executor.submit(key, new byte[8]::clone));
            });
            flood("async", group -> {
                KeyedExecutor<Integer> executor = KeyedExecutor.in(group).build();
                return key -> accepts(() -> executor.submitAsync(key, () -> CompletableFuture.completedFuture(key)));
            });
            flood("expect", group -> {
                Replies<Integer, String> replies = Replies.in(group);
                return key -> replies.expect(key, HOUR).isAccepted();
            });
            flood("add", group -> {
                KeyedQueue<Integer, byte[], Integer> queue =
                        KeyedQueue.in(group).timeout(HOUR).build((key, value) -> key);
                return key -> queue.add(key, new byte[8]).isAccepted();
            });
            flood("held for a time", group -> {
                KeyedQueue<Integer, byte[], Integer> queue =
                        KeyedQueue.in(group).timeout(HOUR.plus(HOUR)).build((key, value) -> key);
                return key -> queue.addHeld(key, new byte[8], HOUR).isAccepted();
            });
        }

        /** The discard must fit in what is left of the heap too. */
        private static void flood(String name, Function<Group, IntPredicate> face) {
            Group group = pausedGroup();
            IntPredicate add = face.apply(group);
            int accepted = 0;
            while (add.test(accepted)) {
                accepted++;
            }
            System.out.println(accepted >= FEWEST ? name : name + " took only " + accepted);
            group.shutdownNow();
        }

        private static Runnable holding(byte[] payload) {
            return () -> Arrays.fill(payload, (byte) 1);
        }

        private static boolean accepts(Runnable submission) {
            try {
                submission.run();
                return true;
            } catch (RejectedExecutionException refusal) {
                return false;
            }
        }
    }

    static final class Churn {
        public static void main(String[] args) {
            Group group = pausedGroup();
            KeyedExecutor<Integer> executor = KeyedExecutor.in(group).build();
            Replies<Integer, String> replies = Replies.in(group);
            for (int key = 1; key <= 600_000; key++) {
                if (key % 10_000 == 1) {
                    // Live ones lie between the dead, so skipping those at the head is not enough.
                    executor.execute(0, NOTHING);
                    executor.execute(-key, NOTHING);
                    replies.expect(-key, HOUR);
                }
                executor.submit(0, () -> 1).cancel(false);
                executor.submit(key, () -> 1).cancel(false);
                replies.expect(key, HOUR);
                replies.complete(key - 5_000, "reply");
            }
            System.out.println("done");
        }
    }

    static final class Exit {
        public static void main(String[] args) {
            Pool pool = Pool.builder().keepAlive(Duration.ofMillis(10)).build();
            Replies<Integer, String> replies = Replies.in(pool);
            Ticket<String> cancelled = replies.expect(1, HOUR);
            replies.expect(2, HOUR);
            cancelled.cancel(false);
            replies.complete(2, "reply");

            KeyedExecutor<String> executor =
                    KeyedExecutor.in(pool).gap(Duration.ofMillis(200)).build();
            executor.execute("a", NOTHING);
            executor.execute("a", () -> System.out.println("ran after its gap"));
        }
    }
}
