package dev.millpond.keyed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.internal.timer.TimerNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("once")
class DueOrderTest {
    /** Few time-outs fit in the queues, and more spill into the wheel. A leap makes more due than one call passes on. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4, 6})
    void entriesComeOutByDeadlineAndNeverEarly(int timeouts) {
        var random = new Random(timeouts);
        var order = new DueOrder();
        long now = 0;
        for (int round = 0; round < 6; round++) {
            List<Entry> expected = new ArrayList<>();
            for (int i = 0; i < 1_500; i++) {
                now += random.nextInt(100);
                Entry entry = new Reply<>(null, i, i);
                entry.setDeadline(now + 1_000_000_000L * (1 + random.nextInt(timeouts)));
                order.add(entry, now);
                expected.add(entry);
                if (random.nextInt(5) == 0) {
                    order.remove(expected.remove(random.nextInt(expected.size())));
                }
            }
            expected.sort(Comparator.comparingLong(TimerNode::deadline));

            List<Entry> due = new ArrayList<>();
            while (!order.isEmpty()) {
                assertThat(order.attention())
                        .isLessThanOrEqualTo(
                                Math.max(now, expected.get(due.size()).deadline()));
                now = Math.max(now, order.attention()) + (round % 2 == 0 ? 0 : 10_000_000_000L);
                long time = now;
                order.expire(now, entry -> {
                    assertThat(entry.deadline()).isLessThanOrEqualTo(time);
                    due.add(entry);
                });
            }
            assertThat(due.stream().map(TimerNode::deadline).toList())
                    .isEqualTo(expected.stream().map(TimerNode::deadline).toList());
            assertThat(due).doesNotHaveDuplicates();
        }
    }
}
