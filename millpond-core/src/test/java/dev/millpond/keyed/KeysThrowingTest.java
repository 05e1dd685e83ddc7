package dev.millpond.keyed;

import static dev.millpond.support.Eventually.eventually;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.Group;
import dev.millpond.Pool;
import dev.millpond.TunedPools;
import dev.millpond.keyed.KeyedQueue.Counts;
import dev.millpond.keyed.KeyedQueue.Handler;
import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import dev.millpond.support.ObservedClock;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Keys whose methods throw, in a keyed queue. */
class KeysThrowingTest extends Fixture {
    private static final int CROWD = 40;

    private final Error failure = new LinkageError("a broken key");
    private final Set<String> broken = ConcurrentHashMap.newKeySet();
    private final Queue<Integer> timedOut = new ConcurrentLinkedQueue<>();
    private final Group group = pool(1, 2).group("keys").build();
    private final KeyedQueue<Key, Integer, Integer> queue = KeyedQueue.in(group).build((key, value) -> value);

    /** Those below {@link #CROWD} collide. */
    private final class Key implements Comparable<Key> {
        private final int id;

        Key(int id) {
            this.id = id;
        }

        @Override
        public int hashCode() {
            check("hashCode");
            return id < CROWD ? 0 : id;
        }

        @Override
        public boolean equals(Object other) {
            check("equals");
            return other instanceof Key key && key.id == id;
        }

        @Override
        public int compareTo(Key other) {
            check("compareTo");
            return Integer.compare(id, other.id);
        }

        private void check(String method) {
            if (broken.contains(method)) {
                throw failure;
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"hashCode, 1", "hashCode, 40", "equals, 1", "equals, 40", "compareTo, 40"})
    void whatAKeyThrowsComesOutOfTheCallWhichHasChangedNothing(String method, int size) {
        hold(queue, size);
        Key key = new Key(0);
        List<Runnable> calls = List.of(
                () -> queue.add(key, -1),
                () -> queue.addHeld(key, -1, ofHours(1)),
                () -> queue.markReady(key),
                () -> queue.peek(key),
                () -> queue.remove(key));

        broken.add(method);
        calls.forEach(call -> assertThatThrownBy(call::run).isSameAs(failure));
        broken.clear();

        assertThat(queue.counts()).extracting(Counts::held, Counts::ready).containsExactly(size, 0);
        for (int id = 0; id < size; id++) {
            assertThat(queue.remove(new Key(id))).contains(id);
        }
        assertThat(queue.closeNow()).isEmpty();
    }

    @Test
    void keysThatBreakAfterTheirAddsAreStillProcessedCancelledAndFreed() throws Exception {
        group.pause();
        List<Ticket<Integer>> tickets = IntStream.range(0, 3_000)
                .mapToObj(id -> queue.add(new Key(id), id))
                .toList();

        breakAllKeys();
        assertThat(tickets.get(0).cancel(false)).isTrue();
        group.resume();
        for (int id = 1; id < tickets.size(); id++) {
            assertThat(tickets.get(id).get()).isEqualTo(id);
        }
        queue.drain();

        broken.clear();
        assertThat(hold(queue, 3_000)).allMatch(Ticket::isAccepted);
        queue.closeNow();
    }

    @Test
    void aKeyThatBreaksWhileItRunsStillHandsOverToItsNextTask() throws Exception {
        Gate gate = gate();
        KeyedQueue<Key, Integer, Integer> slow = KeyedQueue.in(group).build((key, value) -> {
            gate.hold();
            return value;
        });
        hold(slow, CROWD);
        slow.markReady(new Key(7));
        gate.awaitArrivals(1);
        Ticket<Integer> next = slow.add(new Key(7), -7);

        breakAllKeys();
        gate.open();
        assertThat(next.get()).isEqualTo(-7);
        assertThat(slow.closeNow()).hasSize(CROWD - 1);
    }

    @Test
    void keysThatBreakAfterTheirAddsStillTimeOut() {
        var clock = new ObservedClock();
        Pool pool = build(TunedPools.builder(tuning -> tuning.withClock(clock)).threads(1, 1));
        var timed = KeyedQueue.in(pool).timeout(ofHours(1)).build(new Handler<Key, Integer, Integer>() {
            @Override
            public Integer process(Key key, Integer value) {
                return value;
            }

            @Override
            public void timedOut(Key key, Integer value) {
                timedOut.add(value);
            }
        });
        hold(timed, 2 * CROWD);

        breakAllKeys();
        clock.advance(ofHours(1));
        eventually(() -> assertThat(timedOut).hasSize(2 * CROWD).doesNotHaveDuplicates());
    }

    @Test
    void oneKeyThatBreaksDoesNotKeepTheTableFromGrowing() {
        KeyedQueue<Object, Integer, Integer> mixed = KeyedQueue.in(group).build((key, value) -> value);
        mixed.addHeld(new Key(CROWD), -1);
        breakAllKeys();
        IntStream.range(0, 1_000).forEach(id -> mixed.addHeld(id, id));
        assertThat(mixed.closeNow()).hasSize(1_001);
    }

    @Test
    void aKeyThatUsesItsQueueIsRefusedAndDoesNotDeadlock() {
        KeyedQueue<Object, Integer, Integer> visited = KeyedQueue.in(group).build((key, value) -> value);
        Object visitor = new Object() {
            @Override
            public boolean equals(Object other) {
                return visited.peek(other).isPresent();
            }

            @Override
            public int hashCode() {
                return 0;
            }
        };
        visited.addHeld(0, 0);

        assertThatIllegalStateException()
                .isThrownBy(() -> visited.add(visitor, 1))
                .withMessageContaining("key's methods");
        assertThat(visited.closeNow()).containsExactly(new KeyedTask<>(0, 0));
    }

    private void breakAllKeys() {
        broken.addAll(Set.of("hashCode", "equals", "compareTo"));
    }

    private List<Ticket<Integer>> hold(KeyedQueue<Key, Integer, Integer> into, int keys) {
        return IntStream.range(0, keys)
                .mapToObj(id -> into.addHeld(new Key(id), id))
                .toList();
    }
}
