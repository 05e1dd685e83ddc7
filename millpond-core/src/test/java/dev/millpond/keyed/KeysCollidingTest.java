package dev.millpond.keyed;

import static dev.millpond.keyed.Ticket.Admission.ACCEPTED;
import static dev.millpond.keyed.Ticket.Admission.DUPLICATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Fixture;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys whose hashes all collide, in a keyed queue. */
class KeysCollidingTest extends Fixture {
    private final Random random = new Random(1);
    private final KeyedQueue<Object, Integer, Integer> queue =
            KeyedQueue.in(pool(1, 2)).build((key, value) -> value);

    @ParameterizedTest
    @EnumSource
    void eachIsAcceptedOnceAndLeadsToItsOwnTask(KeysThatCollide.Kind kind) throws Exception {
        List<Ticket<Integer>> tickets = IntStream.range(0, 120)
                .mapToObj(id -> queue.addHeld(kind.key(id, random), id))
                .toList();
        assertThat(tickets).map(Ticket::admission).containsOnly(ACCEPTED);

        for (int id = 0; id < tickets.size(); id++) {
            Object key = kind.key(id, random);
            assertThat(queue.add(key, -1).admission()).isEqualTo(DUPLICATE);
            switch (id % 4) {
                case 0 -> assertThat(queue.remove(key)).contains(id);
                case 1 -> assertThat(tickets.get(id).cancel(false)).isTrue();
                default -> {
                    assertThat(queue.markReady(key)).isTrue();
                    assertThat(tickets.get(id).get()).isEqualTo(id);
                }
            }
            assertThat(queue.peek(key)).isEmpty();
            assertThat(queue.addHeld(key, id).admission()).isEqualTo(ACCEPTED);
        }
        assertThat(queue.closeNow()).map(KeyedTask::value).hasSize(120).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Tag("once")
    void comparableOnesCostALogarithmicNumberOfComparisons(boolean shuffled) {
        int log2 = 10;
        var comparisons = new AtomicLong();
        List<Integer> ids =
                new ArrayList<>(IntStream.range(0, 1 << log2).boxed().toList());
        if (shuffled) {
            Collections.shuffle(ids, random);
        }
        List<Consumer<Object>> operations = List.of(
                key -> assertThat(queue.addHeld(key, 0).admission()).isEqualTo(ACCEPTED),
                key -> assertThat(queue.addHeld(key, 0).admission()).isEqualTo(DUPLICATE),
                key -> assertThat(queue.remove(key).isPresent()
                                && queue.addHeld(key, 0).isAccepted())
                        .isTrue(),
                key -> assertThat(queue.remove(key)).isPresent());

        for (Consumer<Object> operation : operations) {
            comparisons.set(0);
            ids.forEach(id -> operation.accept(new KeysThatCollide.Ordered(id, Integer::compare, comparisons)));
            assertThat(comparisons.get() / ids.size()).as("comparisons per key").isBetween(1L, 12L * log2);
        }
    }

    @Test
    void aKeyThatHasLeftMayChangeWithoutHidingTheOthers() {
        List<KeysThatCollide.Ordered> keys =
                IntStream.range(0, 60).mapToObj(KeysThatCollide.Ordered::new).toList();
        keys.forEach(key -> queue.addHeld(key, key.id));
        for (int id = 0; id < keys.size(); id += 3) {
            queue.remove(keys.get(id));
            keys.get(id).id = -1 - id;
        }

        assertThat(keys)
                .filteredOn(key -> key.id >= 0)
                .allSatisfy(key -> assertThat(queue.remove(new KeysThatCollide.Ordered(key.id)))
                        .contains(key.id));
    }

    @Test
    void keysWithDifferentHashesNeedNoOrderThatAgreesWithEquals() {
        record Order(int id, int urgency) implements Comparable<Order> {
            @Override
            public int compareTo(Order other) {
                return Integer.compare(urgency, other.urgency);
            }

            @Override
            public boolean equals(Object other) {
                return other instanceof Order order && order.id == id;
            }

            @Override
            public int hashCode() {
                return id << 10;
            }
        }
        for (int urgency = 0; urgency < 2; urgency++) {
            for (int id = 0; id < 200; id++) {
                assertThat(queue.addHeld(new Order(id, urgency), id).isAccepted())
                        .isEqualTo(urgency == 0);
            }
        }
        queue.closeNow();
    }
}
