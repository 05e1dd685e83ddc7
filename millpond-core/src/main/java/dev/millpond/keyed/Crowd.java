package dev.millpond.keyed;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Entries with one hash. Once they are many, those whose keys can be compared are sorted, in a tree for each class of key. Comparing only saves time:
 * where it throws or ties, {@code equals} decides.
 */
final class Crowd {
    private static final int MOST_UNSORTED = 8;

    /** Those that have not been offered to a tree. */
    private final Set<Entry> fresh = new LinkedHashSet<>();

    private final Set<Entry> unsortable = new LinkedHashSet<>();
    private final Map<Entry, KeyTree.Node> sorted = new LinkedHashMap<>();
    private final Map<Class<?>, KeyTree> trees = new HashMap<>();

    boolean isEmpty() {
        return fresh.isEmpty() && unsortable.isEmpty() && sorted.isEmpty();
    }

    void add(Entry entry) {
        fresh.add(entry);
    }

    /** Removes an entry that is here. */
    void remove(Entry entry) {
        if (!fresh.remove(entry) && !unsortable.remove(entry)) {
            requireNonNull(trees.get(entry.key.getClass())).remove(requireNonNull(sorted.remove(entry)));
        }
    }

    @Nullable
    Entry find(Object key) {
        if (fresh.size() > MOST_UNSORTED) {
            sortFresh();
        }
        for (Set<Entry> entries : List.of(fresh, unsortable)) {
            for (Entry entry : entries) {
                if (entry.hasKey(key)) {
                    return entry;
                }
            }
        }
        for (Map.Entry<Class<?>, KeyTree> tree : trees.entrySet()) {
            Entry found = tree.getValue().find(key, tree.getKey() == key.getClass());
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    void addTo(List<Entry> entries) {
        entries.addAll(fresh);
        entries.addAll(unsortable);
        entries.addAll(sorted.keySet());
    }

    private void sortFresh() {
        for (Iterator<Entry> entries = fresh.iterator(); entries.hasNext(); entries.remove()) {
            Entry entry = entries.next();
            if (!(entry.key instanceof Comparable<?>) || !sort(entry)) {
                unsortable.add(entry);
            }
        }
    }

    private boolean sort(Entry entry) {
        KeyTree tree = trees.computeIfAbsent(entry.key.getClass(), type -> new KeyTree());
        KeyTree.Node node = new KeyTree.Node(entry);
        boolean isSorted = false;
        try {
            sorted.put(entry, node);
            tree.add(node);
            isSorted = true;
        } catch (RuntimeException incomparable) {
            // It is searched for the slow way.
        } finally {
            if (!isSorted) {
                sorted.remove(entry);
            }
        }
        return isSorted;
    }
}
