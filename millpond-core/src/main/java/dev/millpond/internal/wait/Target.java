package dev.millpond.internal.wait;

/** What a wait is for. Its lock, if it has one, is taken before a group's. */
public interface Target {
    /** Throws if it cannot be waited for as it is now. */
    default void check() {}

    /** Returns true if it is signalled for good, though its waiters may not have heard yet. Any lock may be held. */
    default boolean isSignalledUnannounced() {
        return false;
    }

    /** Offers the waiter a signal if there is one, and otherwise keeps it for the next, unless it has ended or is {@code once}. */
    void add(Waiter waiter, boolean once);

    /** Forgets a waiter that has ended, if it is here. */
    void remove(Waiter waiter);

    /** Takes back a signal that was accepted and will never be reported. */
    default void giveBack(Object token) {}
}
