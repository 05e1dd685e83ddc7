package dev.millpond.keyed;

import static dev.millpond.support.Tasks.NOTHING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.Group;
import dev.millpond.Pool;
import dev.millpond.TunedPools;
import dev.millpond.keyed.Ticket.Admission;
import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the faces hold counts against the pool's limit on its backlog. */
class KeyedExecutorAndRepliesBacklogTest extends Fixture {
    private static final int LIMIT = 1_500;
    private static final Duration HOUR = Duration.ofHours(1);

    private final Pool pool = build(TunedPools.withBacklogLimit(LIMIT).name("billing"));

    @ParameterizedTest
    @ValueSource(ints = {1, Integer.MAX_VALUE})
    void keyedTasksFillThePoolAndRoomReturnsOnceTheyHaveRun(int keys) throws Exception {
        KeyedExecutor<Integer> executor = KeyedExecutor.in(pool).build();
        for (int round = 0; round < 3; round++) {
            Gate gate = occupy(pool, 1);
            var runs = new AtomicInteger();

            int accepted = fill(i -> executor.offer(i % keys, runs::incrementAndGet));

            assertThat(accepted).isBetween(LIMIT / 4, LIMIT + LIMIT / 10);
            assertThatThrownBy(() -> executor.submit(0, runs::incrementAndGet))
                    .isInstanceOf(RejectedExecutionException.class)
                    .hasMessageContainingAll("billing", "pool's limit");
            assertThat(pool.offer(NOTHING)).isFalse();
            gate.open();
            pool.drain();
            assertThat(runs).hasValue(accepted);
        }
    }

    @Test
    void refusedAndDiscardedTasksOfAGroupWithRulesLeaveNoWeightBehind() {
        Group group = pool.group("timed").maxRunTime(HOUR).build();
        KeyedExecutor<Integer> executor = KeyedExecutor.in(group).build();
        group.pause();
        int first = fill(key -> executor.offer(key, NOTHING));
        for (int key = 0; key < LIMIT; key++) {
            assertThat(executor.offer(key, NOTHING)).isFalse();
        }

        assertThat(executor.discardPending()).isEqualTo(first);

        assertThat(fill(key -> executor.offer(key, NOTHING))).isGreaterThan(first * 3 / 4);
    }

    @Test
    void keysThatOnlySitOutAGapCountToo() throws Exception {
        KeyedExecutor<Integer> executor = KeyedExecutor.in(pool).gap(HOUR).build();
        int keys = 0;
        for (; keys < LIMIT && executor.offer(keys, NOTHING); keys++) {
            if (keys % 50 == 0) {
                executor.drain();
            }
        }
        assertThat(keys).isLessThan(LIMIT);

        executor.discardAndClose();

        assertThat(pool.offer(NOTHING)).isTrue();
    }

    @Test
    void expectationsFillThePoolAndRoomReturnsOnceTheyHaveEnded() {
        Replies<Integer, String> replies = Replies.in(pool);
        for (int round = 0; round < 3; round++) {
            int accepted = fill(key -> replies.expect(key, HOUR).isAccepted());

            assertThat(accepted).isBetween(LIMIT / 4, LIMIT + LIMIT / 10);
            Ticket<String> refused = replies.expect(-1, HOUR);
            assertThat(refused.admission()).isEqualTo(Admission.FULL);
            assertThatThrownBy(refused::get).cause().hasMessageContainingAll("billing", "pool's limit");
            assertThat(replies.complete(0, "still delivered")).isTrue();
            assertThat(replies.failAll(new IOException("reset"))).isEqualTo(accepted - 1);
        }
    }

    @Test
    void aPoolThatIsFullOfOrdinaryTasksRefusesBothFaces() {
        KeyedExecutor<Integer> executor = KeyedExecutor.in(pool).build();
        Replies<Integer, String> replies = Replies.in(pool);
        occupy(pool, 1);
        fill(i -> pool.offer(NOTHING));

        // The pool hears of a table's size in steps.
        assertThat(fill(key -> executor.offer(key, NOTHING))).isLessThan(100);
        assertThat(fill(key -> replies.expect(key, HOUR).isAccepted())).isLessThan(100);
    }

    /** Adds until one is refused, and returns how many were accepted. */
    private static int fill(IntPredicate add) {
        return IntStream.range(0, 10 * LIMIT)
                .filter(add.negate())
                .findFirst()
                .orElseThrow(() -> new AssertionError("Nothing was refused"));
    }
}
