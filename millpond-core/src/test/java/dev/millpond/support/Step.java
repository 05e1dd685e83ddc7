package dev.millpond.support;

/** What a task does. It may throw anything. */
@FunctionalInterface
public interface Step {
    void run() throws Exception;
}
