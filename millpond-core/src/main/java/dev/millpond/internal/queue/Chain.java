package dev.millpond.internal.queue;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A list whose elements hold their own links, so that adding allocates nothing and removing takes constant time. Not thread-safe. */
public final class Chain<T extends Chain.Link<T>> {
    /** An element of at most one chain. */
    public static class Link<T extends Link<T>> {
        @Nullable
        T previous;

        @Nullable
        T next;

        protected Link() {}
    }

    private @Nullable T first;
    private @Nullable T last;

    public Chain() {}

    public @Nullable T first() {
        return first;
    }

    public boolean isEmpty() {
        return first == null;
    }

    public @Nullable T last() {
        return last;
    }

    public @Nullable T after(T element) {
        return element.next;
    }

    public void add(T element) {
        element.previous = last;
        if (last == null) {
            first = element;
        } else {
            last.next = element;
        }
        last = element;
    }

    /** Removes an element that is in this chain or in none, and returns whether it was here. */
    @SuppressWarnings("ReferenceEquality")
    public boolean remove(T element) {
        T previous = element.previous;
        T next = element.next;
        if (previous == null && first != element) {
            return false;
        }
        if (previous == null) {
            first = next;
        } else {
            previous.next = next;
        }
        if (next == null) {
            last = previous;
        } else {
            next.previous = previous;
        }
        element.previous = null;
        element.next = null;
        return true;
    }

    /** Visits the elements in order. The action may remove the one that it is given. */
    public void forEach(Consumer<T> action) {
        for (T element = first; element != null; ) {
            T next = element.next;
            action.accept(element);
            element = next;
        }
    }
}
