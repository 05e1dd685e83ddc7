package dev.millpond.bench;

import dev.millpond.bench.contender.Area;
import dev.millpond.bench.contender.Contender;
import dev.millpond.bench.workload.Metric;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lays results out as Markdown tables. */
final class Report {
    private static final String ABSENT = "-";

    private Report() {}

    /** Millpond against the best peer, for each goal that Millpond was measured on. */
    static String ratios(Results results) {
        List<List<String>> rows = new ArrayList<>();
        for (Goal goal : Goal.ALL) {
            results.median(goal.workload(), Contender.MILLPOND, goal.metric())
                    .ifPresent(own -> rows.add(ratioRow(results, goal, own)));
        }
        return table(
                List.of("workload", "metric", "Millpond", "best peer", "its figure", "ratio", "target", "result"),
                rows);
    }

    /** Every median in one area. */
    static String medians(Results results, Area area, List<Contender> chosen) {
        List<Contender> contenders = chosen.stream().filter(c -> c.covers(area)).toList();
        List<List<String>> rows = new ArrayList<>();
        for (Workload workload : Workload.values()) {
            for (Metric metric : Metric.values()) {
                List<String> cells = contenders.stream()
                        .map(c -> medianCell(results, workload, c, metric))
                        .toList();
                if (workload.area == area && !cells.stream().allMatch(ABSENT::equals)) {
                    rows.add(row(Names.of(workload), metric.label(), cells));
                }
            }
        }
        return table(
                row("workload", "metric", contenders.stream().map(Names::of).toList()), rows);
    }

    /** Three significant digits, but never fewer than the whole part has. */
    static String number(double value) {
        return Math.abs(value) >= 100
                ? Long.toString(Math.round(value))
                : BigDecimal.valueOf(value)
                        .round(new MathContext(3))
                        .stripTrailingZeros()
                        .toPlainString();
    }

    private static List<String> ratioRow(Results results, Goal goal, double own) {
        Optional<Results.Figure> peer = results.bestPeer(goal);
        Optional<Double> ratio = peer.map(best -> best.value() / own);
        String target = "none";
        Optional<Boolean> met = Optional.empty();
        if (goal.target() instanceof Goal.LeastRatio least) {
            target = number(least.ratio());
            met = ratio.map(value -> value >= least.ratio());
        } else if (goal.target() instanceof Goal.Under under) {
            target = "under " + number(under.limit());
            met = Optional.of(own < under.limit());
        }
        return List.of(
                Names.of(goal.workload()) + goal.peers().suffix,
                goal.metric().label(),
                number(own),
                peer.map(best -> Names.of(best.contender())).orElse(ABSENT),
                peer.map(best -> number(best.value())).orElse(ABSENT),
                // Rounded down, so that a near miss never reads as the target.
                ratio.map(value -> String.format(Locale.ROOT, "%.2f", Math.floor(value * 100 + 1e-9) / 100))
                        .orElse(ABSENT),
                target,
                results.firedEarly(goal.workload(), Contender.MILLPOND)
                        ? "MISSED (fired early)"
                        : met.map(yes -> yes ? "met" : "MISSED").orElse(ABSENT));
    }

    private static String medianCell(Results results, Workload workload, Contender contender, Metric metric) {
        String mark = results.firedEarly(workload, contender) ? " (early: excluded)" : "";
        return results.median(workload, contender, metric)
                .map(value -> number(value) + mark)
                .orElse(ABSENT);
    }

    private static List<String> row(String workload, String metric, List<String> cells) {
        return Stream.concat(Stream.of(workload, metric), cells.stream()).toList();
    }

    /** Padded, to be readable in a terminal too. Empty if there are no rows. */
    private static String table(List<String> header, List<List<String>> rows) {
        if (rows.isEmpty()) {
            return "";
        }
        List<List<String>> lines = new ArrayList<>(rows);
        lines.add(0, header);
        var format = new StringBuilder("|");
        List<String> rule = new ArrayList<>();
        for (int i = 0; i < header.size(); i++) {
            int column = i;
            int width = lines.stream()
                    .mapToInt(line -> line.get(column).length())
                    .max()
                    .orElseThrow();
            format.append(" %-").append(width).append("s |");
            rule.add("-".repeat(width));
        }
        lines.add(1, rule);
        return lines.stream()
                .map(line -> format.toString().formatted(line.toArray()))
                .collect(Collectors.joining("\n", "\n", "\n"));
    }
}
