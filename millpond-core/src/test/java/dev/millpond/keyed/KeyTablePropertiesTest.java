package dev.millpond.keyed;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Random operations on a key table and on a {@code HashMap}, while both grow and shrink. */
@Tag("once")
class KeyTablePropertiesTest {
    private static final class Stub extends Entry {
        Stub(Object key) {
            super(null, key, KeyTable.hash(key));
        }
    }

    private final KeyTable<Stub> table = new KeyTable<>();
    private final Map<Integer, Stub> model = new HashMap<>();

    /** The model's ids, from which to draw one that is present. */
    private final List<Integer> present = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(strings = {"spread", "one bucket until the table is large", "a few hashes", "a dozen to a hash"})
    void itAgreesWithAHashMapAsItGrowsAndShrinks(String hashes) {
        record Key(int id, int hash) implements Comparable<Key> {
            @Override
            public int compareTo(Key other) {
                return Integer.compare(id, other.id);
            }

            @Override
            public boolean equals(Object other) {
                return other instanceof Key key && key.id == id;
            }

            @Override
            public int hashCode() {
                return hash;
            }
        }
        swing(
                new Random(hashes.hashCode()),
                3_500,
                id -> new Key(
                        id,
                        switch (hashes) {
                            case "spread" -> id * 0x9E3779B9;
                            case "a few hashes" -> id % 5;
                            case "a dozen to a hash" -> id / 12;
                            default -> id << 10;
                        }));
    }

    @ParameterizedTest
    @EnumSource
    void itAgreesWithAHashMapWhenAllKeysCollide(KeysThatCollide.Kind kind) {
        for (int seed = 0; seed < 4; seed++) {
            var random = new Random(seed);
            swing(random, 12 << seed, id -> kind.key(id, random));
        }
    }

    @Test
    void entriesThatShrinkingBringsIntoOneChainCanAllBeRemoved() {
        List<Stub> spread =
                IntStream.range(0, 30_000).mapToObj(id -> new Stub(2 * id + 1)).toList();
        List<Stub> aligned =
                IntStream.range(0, 64).mapToObj(id -> new Stub(id << 10)).toList();
        spread.forEach(table::add);
        aligned.forEach(table::add);
        spread.forEach(table::remove);

        // From the middle, so that the chain is long in either direction.
        List<Stub> left = new ArrayList<>(aligned);
        while (!left.isEmpty()) {
            table.remove(left.remove(left.size() / 2));
            assertThat(table.entries()).containsExactlyInAnyOrderElementsOf(left);
        }
        assertThat(table.size()).isZero();
    }

    /** Goes up to the peak and down to nothing, twice. */
    private void swing(Random random, int peak, IntFunction<Object> keys) {
        for (int target : new int[] {peak, peak / 50, peak / 2, 0}) {
            while (model.size() != target) {
                boolean grows = (model.size() < target) == (random.nextInt(5) > 0);
                if (grows || present.isEmpty()) {
                    put(random.nextInt(2 * peak), keys);
                } else {
                    removeOne(random, keys);
                }
                assertThat(table.size()).isEqualTo(model.size());
            }
            List<Stub> entries = table.entries();
            assertThat(entries).hasSize(model.size());
            assertThat(Set.copyOf(entries).equals(Set.copyOf(model.values())))
                    .as("the entries match")
                    .isTrue();
            IntStream.range(0, 2 * peak).forEach(id -> assertFinds(id, keys));
        }
    }

    private void put(int id, IntFunction<Object> keys) {
        assertFinds(id, keys);
        var entry = new Stub(keys.apply(id));
        Stub old = model.put(id, entry);
        if (old == null) {
            table.add(entry);
            present.add(id);
        } else {
            table.replace(old, entry);
        }
    }

    private void removeOne(Random random, IntFunction<Object> keys) {
        Collections.swap(present, random.nextInt(present.size()), present.size() - 1);
        int id = present.remove(present.size() - 1);
        table.remove(model.remove(id));
        // Not every time, since a search tidies the table.
        if (random.nextInt(4) == 0) {
            assertFinds(id, keys);
        }
    }

    private void assertFinds(int id, IntFunction<Object> keys) {
        Object key = keys.apply(id);
        assertThat((Object) table.find(key, KeyTable.hash(key))).isSameAs(model.get(id));
    }
}
