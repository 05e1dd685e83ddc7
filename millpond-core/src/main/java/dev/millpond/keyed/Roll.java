package dev.millpond.keyed;

import static java.util.Objects.requireNonNull;

import dev.millpond.internal.queue.Chain;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Entries in the order that they came, any of which can leave in constant time. They lie in small pages, and not in a linked list,
 * which the collector could only follow one entry at a time. Not thread-safe.
 */
final class Roll<E extends Entry> {
    private static final int PAGE_SIZE = 64;

    private static final class Page extends Chain.Link<Page> {
        final @Nullable Entry[] slots = new Entry[PAGE_SIZE];
        int first;
        int end;
        int size;
    }

    /** Only the last may be empty. */
    private final Chain<Page> pages = new Chain<>();

    private int size;

    int size() {
        return size;
    }

    boolean isEmpty() {
        return size == 0;
    }

    /** If this throws, nothing has changed. */
    void add(E entry) {
        Page page = pages.last();
        if (page == null || page.end == PAGE_SIZE) {
            page = new Page();
            pages.add(page);
        }
        entry.whereabouts = page;
        entry.slot = page.end;
        page.slots[page.end++] = entry;
        page.size++;
        size++;
    }

    /** Removes an entry that is here. */
    void remove(E entry) {
        Page page = (Page) requireNonNull(entry.whereabouts);
        page.slots[entry.slot] = null;
        entry.whereabouts = null;
        size--;
        if (--page.size == 0 && page.end == PAGE_SIZE) {
            pages.remove(page);
        }
    }

    @SuppressWarnings("unchecked")
    void addTo(List<E> entries) {
        pages.forEach(
                page -> Arrays.stream(page.slots).filter(Objects::nonNull).forEach(entry -> entries.add((E) entry)));
    }

    /** Removes and returns the oldest entry. There must be one. */
    @SuppressWarnings("unchecked")
    E take() {
        Page page = requireNonNull(pages.first());
        Entry entry;
        do {
            entry = page.slots[page.first++];
        } while (entry == null);
        remove((E) entry);
        return (E) entry;
    }
}
