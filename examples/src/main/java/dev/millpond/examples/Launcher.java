package dev.millpond.examples;

import java.io.PrintStream;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Picks an example by name and turns its outcome into an exit status. */
final class Launcher {
    private static final int PASSED = 0;
    private static final int FAILED = 1;
    private static final int UNKNOWN_NAME = 2;

    private final SortedMap<String, Example> examples = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final PrintStream out;

    Launcher(Map<String, Example> examples, PrintStream out) {
        this.examples.putAll(examples);
        this.out = out;
    }

    /** Ends the JVM, so that threads left by a failed example cannot keep it alive. */
    void runAndExit(String name) {
        System.exit(run(name));
    }

    int run(String name) {
        Example example = examples.get(name.strip());
        if (example == null) {
            out.printf(
                    "There is no example named \"%s\". Use -Dexample=NAME with one of: %s%n",
                    name, String.join(", ", examples.keySet()));
            return UNKNOWN_NAME;
        }
        Report report = new Report(out);
        try {
            example.run(report);
        } catch (Throwable failure) {
            failure.printStackTrace(out);
            return FAILED;
        }
        return report.conclude() ? PASSED : FAILED;
    }
}
