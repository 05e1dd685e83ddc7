package dev.millpond.keyed;

import static java.util.Objects.requireNonNull;

import dev.millpond.internal.queue.Chain;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Entries in the order that they came, any of which can leave in constant time. They lie in small pages, and not in a linked list,
 * which the collector could only follow one entry at a time. Not thread-safe.
 */
final class Roll<E extends Entry> {
    private static final int PAGE_SIZE = 64;

    static final class Page extends Chain.Link<Page> {
        final @Nullable Entry[] slots = new Entry[PAGE_SIZE];
        final Roll<?> roll;
        int first;
        int end;
        int size;

        Page(Roll<?> roll) {
            this.roll = roll;
        }
    }

    /** Only the last may be empty. */
    private final Chain<Page> pages = new Chain<>();

    private final boolean isTimed;
    private int size;

    /** An entry can be in one roll that is timed, and one that is not. */
    Roll(boolean isTimed) {
        this.isTimed = isTimed;
    }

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
            page = new Page(this);
            pages.add(page);
        }
        place(entry, page, page.end);
        page.slots[page.end++] = entry;
        page.size++;
        size++;
    }

    /** Removes an entry that is here. */
    void remove(Entry entry) {
        Page page = requireNonNull(isTimed ? entry.timedPage : entry.readyPage);
        page.slots[isTimed ? entry.timedSlot : entry.readySlot] = null;
        place(entry, null, 0);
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

    /** Fills an array from the oldest entries, up to the first for which the function gives null. Returns how many it filled. */
    @SuppressWarnings("unchecked")
    int peek(@Nullable Runnable[] tasks, Function<E, @Nullable Runnable> taskOf) {
        int count = 0;
        for (Page page = pages.first(); page != null; page = pages.after(page)) {
            for (int slot = page.first; slot < page.end; slot++) {
                Entry entry = page.slots[slot];
                if (entry != null) {
                    Runnable task = count < tasks.length ? taskOf.apply((E) entry) : null;
                    if (task == null) {
                        return count;
                    }
                    tasks[count++] = task;
                }
            }
        }
        return count;
    }

    /** Returns the oldest entry. There must be one. */
    @SuppressWarnings("unchecked")
    E first() {
        Page page = requireNonNull(pages.first());
        Entry entry = page.slots[page.first];
        while (entry == null) {
            entry = page.slots[++page.first];
        }
        return (E) entry;
    }

    /** Removes and returns that entry. */
    E take() {
        E entry = first();
        remove(entry);
        return entry;
    }

    private void place(Entry entry, @Nullable Page page, int slot) {
        if (isTimed) {
            entry.timedPage = page;
            entry.timedSlot = (byte) slot;
        } else {
            entry.readyPage = page;
            entry.readySlot = (byte) slot;
        }
    }
}
