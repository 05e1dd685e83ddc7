package dev.millpond.testkit;

import static dev.millpond.support.Tasks.NOTHING;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.keyed.KeyedQueue;
import dev.millpond.support.Gate;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A service that pushes the newest version of each setting, and retries with back-off, made of one keyed queue. */
class KeyedQueueConfigPushTest extends ClockFixture {
    private static final Duration WINDOW = ofMillis(100);

    private record Push(int version, int attempt) {
        Push newer(Push other) {
            return other.version > version ? other : this;
        }
    }

    private final Map<String, Integer> delivered = new ConcurrentHashMap<>();
    private final Set<String> unreachable = ConcurrentHashMap.newKeySet();
    private volatile Runnable duringPush = NOTHING;
    private final KeyedQueue<String, Push, Boolean> pushes =
            KeyedQueue.in(onClock(4)).name("pushes").limit(4).buildMerging(Push::newer, this::push);

    private void change(String key, int version) {
        pushes.addHeld(key, new Push(version, 0), WINDOW);
    }

    private boolean push(String key, Push push) {
        note(key + " v" + push.version).run();
        duringPush.run();
        if (unreachable.contains(key)) {
            pushes.addHeld(key, new Push(push.version, push.attempt + 1), ofSeconds(1L << push.attempt));
            return false;
        }
        delivered.put(key, push.version);
        return true;
    }

    @Test
    void aFailedPushIsRetriedWithBackOffAndDelaysNoOtherKey() {
        unreachable.add("a");
        change("a", 1);
        clock.advance(ofSeconds(2));
        change("b", 1);
        clock.advance(ofSeconds(2));
        unreachable.clear();

        clock.advance(ofHours(1));
        assertThat(events)
                .containsExactly(
                        "a v1 at PT0.1S", "a v1 at PT1.1S", "b v1 at PT2.1S", "a v1 at PT3.1S", "a v1 at PT7.1S");
    }

    @Test
    void aNewerValueReplacesAPendingRetryAndDoesNotWaitOutItsBackOff() {
        unreachable.add("a");
        change("a", 1);
        clock.advance(ofMillis(500));
        unreachable.clear();

        change("a", 2);

        clock.advance(ofHours(1));
        assertThat(events).containsExactly("a v1 at PT0.1S", "a v2 at PT0.6S");
    }

    @Test
    void aRetryDoesNotOverwriteAValueThatCameDuringTheFailedPush() {
        Gate gate = gate();
        duringPush = gate::hold;
        unreachable.add("a");
        change("a", 1);
        clock.advance(WINDOW);
        change("a", 2);
        release(gate);
        unreachable.clear();

        clock.advance(ofHours(1));
        assertThat(events).containsExactly("a v1 at PT0.1S", "a v2 at PT0.2S");
    }

    @Test
    @Tag("once")
    void twentyThousandKeysThatChangeInBurstsEndAtTheirNewestValues() {
        List<String> keys =
                IntStream.range(0, 20_000).mapToObj(key -> "k" + key).toList();
        unreachable.addAll(keys.subList(0, 1_000));
        for (int version = 1; version <= 3; version++) {
            for (String key : keys) {
                change(key, version);
            }
            clock.advance(ofMillis(40));
        }
        assertThat(delivered).hasSize(19_000);
        unreachable.clear();

        clock.advance(ofSeconds(1));
        assertThat(delivered).hasSize(20_000);
        assertThat(Set.copyOf(delivered.values())).containsExactly(3);
        assertThat(events).hasSize(21_000);
    }
}
