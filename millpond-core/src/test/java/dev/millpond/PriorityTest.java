package dev.millpond;

import static dev.millpond.Priority.HIGH;
import static dev.millpond.Priority.LOW;
import static dev.millpond.Priority.NORMAL;
import static dev.millpond.support.Eventually.eventually;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class PriorityTest extends Fixture {
    /** Places where one task at a time can start, so that the order of starts can be seen. */
    enum Bottleneck {
        ONE_WORKER,
        ONE_FREE_WORKER,
        LIMIT_OF_THE_POOL,
        LIMIT_OF_A_PARENT
    }

    private final Queue<Priority> starts = new ConcurrentLinkedQueue<>();

    @Test
    void theDefaultIsNormalAndAChildTakesItsParents() {
        Pool pool = pool(0, 1);
        assertThat(pool.priority()).isEqualTo(NORMAL);
        assertThat(pool.group("plain").build().priority()).isEqualTo(NORMAL);
        assertThat(child(pool, LOW).group("child").build().priority()).isEqualTo(LOW);
    }

    @ParameterizedTest
    @EnumSource
    void theHighestPendingStartsFirst(Bottleneck bottleneck) throws Exception {
        Group parent = open(bottleneck);
        Gate gate = occupy(parent, 1);
        for (Priority priority : List.of(LOW, NORMAL, HIGH)) {
            queue(child(parent, priority), 10);
        }
        gate.open();
        awaitStarts(30);

        // So few starts can hold one turn of a lower priority, but no more.
        assertThat(startsBeforeTheLast(HIGH, NORMAL)).isLessThanOrEqualTo(1);
        assertThat(startsBeforeTheLast(HIGH, LOW)).isLessThanOrEqualTo(1);
        assertThat(startsBeforeTheLast(NORMAL, LOW)).isLessThanOrEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource
    void eachWaitingLowerPriorityGetsAboutOneStartIn64(Bottleneck bottleneck) throws Exception {
        Group parent = open(bottleneck);
        Gate gate = occupy(parent, 1);
        for (Priority priority : Priority.values()) {
            queue(child(parent, priority), 6_400);
        }
        gate.open();
        awaitStarts(3 * 6_400);

        assertThat(startsBeforeTheLast(HIGH, NORMAL)).isBetween(50, 200);
        assertThat(startsBeforeTheLast(HIGH, LOW)).isBetween(50, 200);
    }

    @ParameterizedTest
    @EnumSource
    void theParentsOwnTasksRankAsNormal(Bottleneck bottleneck) throws Exception {
        Group parent = open(bottleneck);
        Gate gate = occupy(parent, 1);
        queue(child(parent, LOW), 6_400);
        queue(parent, 6_400);
        queue(child(parent, HIGH), 6_400);
        gate.open();
        awaitStarts(3 * 6_400);

        assertThat(startsBeforeTheLast(HIGH, NORMAL)).isBetween(50, 200);
        assertThat(startsBeforeTheLast(NORMAL, LOW)).isBetween(100, 400);
    }

    @ParameterizedTest
    @EnumSource
    void oneSubmittersTasksOfOnePriorityAreTakenInOrder(Bottleneck bottleneck) throws Exception {
        Group parent = open(bottleneck);
        Gate gate = occupy(parent, 1);
        List<Queue<Integer>> orders = new ArrayList<>();
        for (Priority priority : Priority.values()) {
            Group group = child(parent, priority);
            Queue<Integer> order = new ConcurrentLinkedQueue<>();
            IntStream.range(0, 1_000).forEach(i -> group.execute(() -> order.add(i)));
            orders.add(order);
        }
        gate.open();
        for (Queue<Integer> order : orders) {
            eventually(() -> assertThat(order.size()).isEqualTo(1_000));
            assertThat(List.copyOf(order)).isSorted();
        }
    }

    @Test
    void aRunningCallbackIsNeverPreEmpted() throws Exception {
        Pool pool = pool(1, 1);
        Gate gate = occupy(child(pool, LOW), 1);
        Job<String> urgent = child(pool, HIGH).submit(() -> "urgent");

        assertThatThrownBy(() -> urgent.get(20, MILLISECONDS)).isInstanceOf(TimeoutException.class);
        gate.open();
        assertThat(urgent.get()).isEqualTo("urgent");
        assertThat(gate.interrupts()).isZero();
    }

    @Test
    void aLimitOnLongLowJobsKeepsAWorkerForAnUrgentTask() throws Exception {
        Pool pool = pool(8, 8);
        Group batch = pool.group("batch").priority(LOW).limit(7).build();
        Gate gate = gate();
        for (int i = 0; i < 10_008; i++) {
            batch.execute(gate::hold);
        }
        gate.awaitArrivals(7);

        assertThat(pool.submit(gate::arrivals).get()).isEqualTo(7);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void withNoLimitTheUrgentTaskIsNext(boolean inAHighGroup) throws Exception {
        Pool pool = pool(8, 8);
        Group batch = child(pool, LOW);
        Gate others = occupy(batch, 7);
        Gate firstToEnd = occupy(batch, 1);
        for (int i = 0; i < 10_000; i++) {
            batch.execute(others::hold);
        }
        Job<Integer> urgent = (inAHighGroup ? child(pool, HIGH) : pool).submit(others::arrivals);

        firstToEnd.open();
        assertThat(urgent.get(30, SECONDS)).isEqualTo(7);
    }

    @ParameterizedTest
    @EnumSource
    void aHighGrandchildKeepsItsPriorityAboveItsNormalParent(Bottleneck bottleneck) {
        Group ancestor = open(bottleneck);
        Gate gate = occupy(ancestor, 1);
        for (int i = 0; i < 20; i++) {
            queue(child(ancestor, NORMAL), 1);
        }
        queue(child(child(ancestor, NORMAL), HIGH), 1);
        gate.open();
        awaitStarts(21);

        assertThat(startsBeforeTheLast(HIGH, NORMAL)).isLessThanOrEqualTo(1);
    }

    private Group open(Bottleneck bottleneck) {
        return switch (bottleneck) {
            case ONE_WORKER -> pool(1, 1);
            case ONE_FREE_WORKER -> {
                Pool pool = pool(2, 2);
                occupy(pool, 1);
                yield pool;
            }
            case LIMIT_OF_THE_POOL ->
                withOneOfTwoPlacesTaken(build(Pool.builder().threads(3, 3).limit(2)));
            case LIMIT_OF_A_PARENT ->
                withOneOfTwoPlacesTaken(pool(3, 3).group("parent").limit(2).build());
        };
    }

    private Group withOneOfTwoPlacesTaken(Group group) {
        occupy(group, 1);
        return group;
    }

    private static Group child(Group parent, Priority priority) {
        return parent.group(priority.name()).priority(priority).build();
    }

    private void queue(Group group, int tasks) {
        Priority priority = group.priority();
        for (int i = 0; i < tasks; i++) {
            group.execute(() -> starts.add(priority));
        }
    }

    private void awaitStarts(int count) {
        eventually(() -> assertThat(starts.size()).isEqualTo(count));
    }

    private int startsBeforeTheLast(Priority higher, Priority lower) {
        List<Priority> order = List.copyOf(starts);
        return Collections.frequency(order.subList(0, order.lastIndexOf(higher)), lower);
    }
}
