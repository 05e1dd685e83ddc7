package dev.millpond.examples;

/** A program that uses Millpond and checks its own results. */
@FunctionalInterface
public interface Example {
    /** Runs to the end, writing measurements and checks to the report. */
    void run(Report report) throws Exception;
}
