package dev.millpond.keyed;

import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Entries with one hash. Those whose keys can be compared are sorted, in a tree for each class of key. Comparing only saves time:
 * where it throws or ties, {@code equals} decides.
 *
 * <p>Taking an entry out of a tree by its key would call the user's code. So it stays there, dead, until the dead outnumber the living.
 */
final class Crowd {
    /** Those that have not been offered to a tree. */
    private final Set<Entry> fresh = new LinkedHashSet<>();

    private final Set<Entry> unsorted = new LinkedHashSet<>();
    private final Map<Class<?>, TreeMap<Object, Entry>> trees = new LinkedHashMap<>();
    private int sorted;
    private int dead;

    void add(Entry entry) {
        fresh.add(entry);
    }

    /** Removes an entry that is here, and returns whether that was the last. */
    boolean removeAndCheckEmpty(Entry entry) {
        entry.isInTable = false;
        if (!fresh.remove(entry) && !unsorted.remove(entry) && ++dead > --sorted) {
            trees.values().forEach(tree -> tree.values().removeIf(member -> !member.isInTable));
            trees.values().removeIf(TreeMap::isEmpty);
            dead = 0;
        }
        return sorted == 0 && fresh.isEmpty() && unsorted.isEmpty();
    }

    @Nullable
    Entry find(Object key) {
        sortFresh();
        Entry found = search(unsorted, key);
        for (var trees = this.trees.entrySet().iterator(); found == null && trees.hasNext(); ) {
            var tree = trees.next();
            found = search(
                    tree.getKey() == key.getClass()
                            ? candidates(tree.getValue(), key)
                            : tree.getValue().values(),
                    key);
        }
        return found;
    }

    void addTo(List<Entry> entries) {
        entries.addAll(fresh);
        entries.addAll(unsorted);
        trees.values()
                .forEach(tree ->
                        tree.values().stream().filter(entry -> entry.isInTable).forEach(entries::add));
    }

    private static Collection<Entry> candidates(TreeMap<Object, Entry> tree, Object key) {
        try {
            Entry tied = tree.get(key);
            return tied == null ? List.of() : List.of(tied);
        } catch (RuntimeException incomparable) {
            return tree.values();
        }
    }

    private static @Nullable Entry search(Collection<Entry> entries, Object key) {
        for (Entry entry : entries) {
            if (entry.isInTable && entry.hasKey(key)) {
                return entry;
            }
        }
        return null;
    }

    private void sortFresh() {
        for (Iterator<Entry> entries = fresh.iterator(); entries.hasNext(); entries.remove()) {
            Entry entry = entries.next();
            if (!(entry.key instanceof Comparable<?>) || !sort(entry)) {
                unsorted.add(entry);
            }
        }
    }

    private boolean sort(Entry entry) {
        TreeMap<Object, Entry> tree = trees.computeIfAbsent(entry.key.getClass(), type -> new TreeMap<>());
        try {
            Entry tied = tree.get(entry.key);
            if (tied != null && tied.isInTable) {
                return false;
            }
            dead -= tree.put(entry.key, entry) == null ? 0 : 1;
            sorted++;
            return true;
        } catch (RuntimeException incomparable) {
            return false;
        }
    }
}
