package dev.millpond.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.keyed.Replies;
import dev.millpond.keyed.Ticket;
import dev.millpond.keyed.Ticket.Admission;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random histories, checked after each step against a map from keys to deadlines. */
class RepliesModelTest extends ClockFixture {
    private static final int KEYS = 24;
    private static final int STEPS = 400;

    /** Its hashes collide in dozens. */
    private record Key(int number) {
        @Override
        public boolean equals(Object other) {
            return other instanceof Key key && key.number == number;
        }

        @Override
        public int hashCode() {
            return number % 2;
        }
    }

    private record Expectation(int id, Ticket<String> ticket, long deadline) {}

    private final Replies<Key, String> replies = Replies.in(onClock(2));
    private final Map<Key, Expectation> open = new HashMap<>();
    private final List<String> expectedEnds = new ArrayList<>();
    private long now;
    private boolean isClosed;

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3, 4})
    void eachExpectationEndsOnceAsAndWhenTheModelSays(long seed) {
        var random = new Random(seed);
        for (int step = 0; step < STEPS; step++) {
            if (step == STEPS - 20) {
                assertThat(replies.close(new IOException())).isEqualTo(failAll());
                isClosed = true;
            }
            act(random, step);
            assertThat(events.stream().sorted().toList())
                    .as("step %d", step)
                    .isEqualTo(expectedEnds.stream().sorted().toList());
            assertThat(replies.size()).as("step %d", step).isEqualTo(open.size());
            events.clear();
            expectedEnds.clear();
        }
        clock.advance(Duration.ofDays(1));
        assertThat(events).isEmpty();
    }

    private void act(Random random, int id) {
        var key = new Key(random.nextInt(KEYS));
        int choice = random.nextInt(100);
        if (choice < 55) {
            expect(key, id, anyTime(random, 40));
        } else if (choice < 70) {
            assertThat(replies.complete(key, "reply " + id)).isEqualTo(end(key, "reply " + id, now));
        } else if (choice < 76) {
            assertThat(replies.fail(key, new IOException())).isEqualTo(end(key, "IOException", now));
        } else if (choice < 84 && open.containsKey(key)) {
            assertThat(open.get(key).ticket.cancel(random.nextBoolean())).isTrue();
            end(key, "CancellationException", now);
        } else if (choice == 99) {
            assertThat(replies.failAll(new IOException())).isEqualTo(failAll());
        } else {
            advance(anyTime(random, 34));
        }
    }

    /** Spread over the powers of two, so as to reach every level of a wheel. */
    private static long anyTime(Random random, int mostBits) {
        return 1 + random.nextLong(1L << random.nextInt(mostBits));
    }

    private void expect(Key key, int id, long nanos) {
        Ticket<String> ticket = replies.expect(key, Duration.ofNanos(nanos));
        Admission admission = open.containsKey(key) ? Admission.DUPLICATE : Admission.ACCEPTED;
        assertThat(ticket.admission()).isEqualTo(isClosed ? Admission.CLOSED : admission);
        if (ticket.isAccepted()) {
            open.put(key, new Expectation(id, ticket, now + nanos));
            ticket.stage().whenComplete((reply, failure) -> {
                String how = failure == null ? reply : failure.getClass().getSimpleName();
                events.add(describe(id, how, clock.elapsed().toNanos()));
            });
        }
    }

    private boolean end(Key key, String how, long time) {
        Expectation ended = open.remove(key);
        return ended != null && expectedEnds.add(describe(ended.id, how, time));
    }

    private int failAll() {
        List<Key> keys = List.copyOf(open.keySet());
        keys.forEach(key -> end(key, "IOException", now));
        return keys.size();
    }

    private void advance(long nanos) {
        clock.advance(Duration.ofNanos(nanos));
        now += nanos;
        Map.copyOf(open).forEach((key, expectation) -> {
            if (expectation.deadline <= now) {
                end(key, "TimeoutException", expectation.deadline);
            }
        });
    }

    private static String describe(int id, String how, long time) {
        return id + ": " + how + " at " + time;
    }
}
