package dev.millpond.model;

/** What one thread of a scenario does. */
public interface Action {
    void run() throws Exception;

    default void runUnchecked() {
        try {
            run();
        } catch (Exception failure) {
            throw new AssertionError(failure);
        }
    }
}
