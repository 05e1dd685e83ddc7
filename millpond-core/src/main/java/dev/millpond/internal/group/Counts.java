package dev.millpond.internal.group;

import dev.millpond.internal.task.Outcome;

/** What has gone otherwise than well in a group and those below it. The tasks that completed are all the rest. */
final class Counts {
    long failed;
    long cancelled;
    long expired;
    long refused;

    static void add(Node from, Outcome outcome, long tasks) {
        if (outcome == Outcome.COMPLETED || tasks == 0) {
            return;
        }
        for (Node node = from; node != null; node = node.up()) {
            Counts counts = of(node);
            switch (outcome) {
                case FAILED -> counts.failed += tasks;
                case CANCELLED -> counts.cancelled += tasks;
                default -> counts.expired += tasks;
            }
        }
    }

    static void addRefusal(Node from) {
        for (Node node = from; node != null; node = node.up()) {
            of(node).refused++;
        }
    }

    private static Counts of(Node node) {
        if (node.counts == null) {
            node.counts = new Counts();
        }
        return node.counts;
    }
}
