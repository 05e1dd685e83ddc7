package dev.millpond.internal.queue;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LaneTest {
    private static final int CHUNK = 2;

    private record Entry(int number) implements Runnable {
        @Override
        public void run() {}
    }

    private int room = 100;
    private final Lane lane = new Lane(CHUNK, this::reserve);

    @ParameterizedTest
    @ValueSource(ints = {0, 1, CHUNK, CHUNK + 1, 5 * CHUNK})
    void aClosedLaneKeepsItsEntriesInOrder(int count) {
        List<Integer> entries = fill(count);
        room = 0;
        lane.close();
        lane.close();

        assertThat(lane.offer(new Entry(-1))).isFalse();
        assertThat(drain()).isEqualTo(entries);
        assertThat(lane.isEmpty()).isTrue();
        assertThat(lane.accepted()).isEqualTo(count);
    }

    @Test
    void roomIsAskedForOncePerChunk() {
        room = CHUNK;
        fill(CHUNK);
        assertThat(lane.offer(new Entry(-1))).isFalse();

        room = CHUNK;
        assertThat(lane.offer(new Entry(CHUNK))).isTrue();
        assertThat(drain()).containsExactly(0, 1, 2);
    }

    @Test
    void aSweepUnlinksTheChunksThatItEmpties() {
        fill(20 * CHUNK + 1);
        List<Integer> removed = new ArrayList<>();

        lane.removeIf(entry -> numberOf(entry) % (20 * CHUNK) != 0, entry -> removed.add(numberOf(entry)));

        assertThat(removed).hasSize(20 * CHUNK - 1).isSorted();
        assertThat(lane.slotsHeld()).isEqualTo(2L * CHUNK);
        assertThat(drain()).containsExactly(0, 20 * CHUNK);
        assertThat(lane.slotsHeld()).isEqualTo(CHUNK);
    }

    private boolean reserve(int slots) {
        room -= slots;
        return room >= 0;
    }

    private List<Integer> fill(int count) {
        List<Integer> entries = IntStream.range(0, count).boxed().toList();
        entries.forEach(entry -> assertThat(lane.offer(new Entry(entry))).isTrue());
        return entries;
    }

    private List<Integer> drain() {
        return Stream.generate(() -> lane.poll(new Lane.Taker()))
                .takeWhile(Objects::nonNull)
                .map(LaneTest::numberOf)
                .toList();
    }

    private static int numberOf(Runnable entry) {
        return ((Entry) entry).number;
    }
}
