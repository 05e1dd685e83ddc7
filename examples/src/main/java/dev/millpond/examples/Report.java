package dev.millpond.examples;

import java.io.PrintStream;

/** Prints an example's measurements and checks. A failed check does not hide the ones after it. */
public final class Report {
    private final PrintStream out;
    private int checks;
    private int mismatches;

    Report(PrintStream out) {
        this.out = out;
    }

    /** Prints a measurement, which never decides whether the example passes. */
    public void show(String label, String value) {
        out.printf("%-15s %s%n", label, value);
    }

    public void checkEqual(String claim, long left, long right) {
        check(claim, left == right, left + (left == right ? " = " : " != ") + right);
    }

    public void checkAtLeast(String claim, long value, long least) {
        check(claim, value >= least, value + (value >= least ? " >= " : " < ") + least);
    }

    private void check(String claim, boolean holds, String figures) {
        checks++;
        if (!holds) {
            mismatches++;
        }
        show(holds ? "ok" : "MISMATCH", claim + " (" + figures + ")");
    }

    /** Prints the verdict, and returns whether every check held. */
    boolean conclude() {
        show(mismatches == 0 ? "PASSED" : "FAILED", (checks - mismatches) + " of " + checks + " checks hold");
        return mismatches == 0;
    }
}
