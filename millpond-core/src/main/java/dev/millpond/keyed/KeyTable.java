package dev.millpond.keyed;

import static java.util.Objects.requireNonNull;

import dev.millpond.internal.check.Arguments;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A hash table of entries, whose memory follows its size. Unlike the JDK's, it calls a key only to find an entry, and never while it
 * changes. So no key can corrupt it, and the pool's threads run no user code in it. Not thread-safe.
 *
 * <p><b>Invariant.</b> An entry is in its bucket's chain or in the {@link Crowd} for its hash. Whoever finds a chain too long moves it to the crowds.
 */
@SuppressWarnings("unchecked")
final class KeyTable<E extends Entry> {
    private static final int FIRST_BUCKETS = 16;
    private static final int LONGEST_CHAIN = 8;

    /** It shrinks no further, or a backlog that comes and goes would have it rebuilt each time. */
    private static final int KEPT_BUCKETS = 1024;

    private static final int QUADRUPLED_BELOW = 1 << 20;

    private @Nullable Entry[] buckets = new Entry[FIRST_BUCKETS];
    private final Map<Integer, Crowd> crowds = new TreeMap<>();
    private int size;

    /** Neighbouring numbers, as requests' ids are, stay in neighbouring buckets. */
    static int hash(Object key) {
        int hash = Arguments.present("key", key).hashCode();
        return hash ^ (hash >>> 16);
    }

    int size() {
        return size;
    }

    @Nullable
    E find(Object key, int hash) {
        int index = hash & (buckets.length - 1);
        int passed = 0;
        for (Entry entry = buckets[index]; entry != null; entry = entry.next) {
            if (entry.hash == hash && entry.hasKey(key)) {
                return (E) entry;
            }
            if (++passed == LONGEST_CHAIN) {
                spill(index);
                break;
            }
        }
        Crowd crowd = crowds.isEmpty() ? null : crowds.get(hash);
        return crowd == null ? null : (E) crowd.find(key);
    }

    /** Returns whether finding a key with this hash may compare it with others for their order. */
    boolean isCrowded(int hash) {
        return !crowds.isEmpty() && crowds.containsKey(hash);
    }

    /** Adds an entry whose key is not here. If this throws, nothing has changed. */
    void add(E entry) {
        if (size > buckets.length - buckets.length / 4) {
            rebuild(buckets.length * (buckets.length < QUADRUPLED_BELOW ? 4 : 2));
        }
        link(entry, buckets);
        size++;
    }

    /** Puts an entry in the place of one with the same key. */
    void replace(E old, E entry) {
        link(entry, buckets);
        size++;
        remove(old);
    }

    void remove(E entry) {
        if (!unlink(entry)) {
            Crowd crowd = requireNonNull(crowds.get(entry.hash));
            crowd.remove(entry);
            if (crowd.isEmpty()) {
                crowds.remove(entry.hash);
            }
        }
        if (--size < buckets.length / 32 && buckets.length > KEPT_BUCKETS) {
            shrink();
        }
    }

    /** Returns the entries, in no particular order. */
    List<E> entries() {
        List<Entry> entries = new ArrayList<>(size);
        for (Entry first : buckets) {
            for (Entry entry = first; entry != null; entry = entry.next) {
                entries.add(entry);
            }
        }
        crowds.values().forEach(crowd -> crowd.addTo(entries));
        return (List<E>) entries;
    }

    private static void link(Entry entry, @Nullable Entry[] into) {
        int index = entry.hash & (into.length - 1);
        entry.next = into[index];
        into[index] = entry;
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean unlink(Entry entry) {
        int index = entry.hash & (buckets.length - 1);
        Entry previous = null;
        Entry found = buckets[index];
        for (int passed = 0; found != entry; previous = found, found = found.next) {
            if (found == null) {
                return false;
            }
            // Shrinking joins chains.
            if (++passed > 4 * LONGEST_CHAIN) {
                spill(index);
                return false;
            }
        }
        if (previous == null) {
            buckets[index] = entry.next;
        } else {
            previous.next = entry.next;
        }
        entry.next = null;
        return true;
    }

    private void spill(int index) {
        for (Entry entry = buckets[index]; entry != null; entry = buckets[index]) {
            crowds.computeIfAbsent(entry.hash, hash -> new Crowd()).add(entry);
            buckets[index] = entry.next;
            entry.next = null;
        }
    }

    private void shrink() {
        try {
            rebuild(Math.max(KEPT_BUCKETS, buckets.length / 16));
        } catch (OutOfMemoryError fullHeap) {
            // The next removal tries again.
        }
    }

    private void rebuild(int length) {
        @Nullable Entry[] rebuilt = new Entry[length];
        for (Entry first : buckets) {
            for (Entry entry = first; entry != null; ) {
                Entry next = entry.next;
                link(entry, rebuilt);
                entry = next;
            }
        }
        buckets = rebuilt;
    }
}
