package dev.millpond.bench;

import dev.millpond.bench.contender.Area;
import dev.millpond.bench.contender.Contender;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;
import java.util.stream.Stream;

/** What to run, read from system properties. A property that is missing or blank takes its default. */
record Options(
        List<Workload> workloads,
        List<Contender> contenders,
        int rounds,
        double scale,
        double seconds,
        List<String> jvmFlags) {

    /** Throws {@link IllegalArgumentException}, with a message for the user, if a property is wrong. */
    static Options from(Properties properties) {
        Map<String, List<Workload>> workloads = byName(Workload.values());
        for (Area area : Area.values()) {
            workloads.put(
                    Names.of(area),
                    Stream.of(Workload.values()).filter(w -> w.area == area).toList());
        }
        String flags = properties.getProperty("jvmFlags", "").strip();
        var options = new Options(
                select(properties, "workloads", workloads),
                select(properties, "contenders", byName(Contender.values())),
                positive(properties, "rounds", "whole number", Integer::valueOf, 3),
                positive(properties, "scale", "number", Double::valueOf, 1.0),
                positive(properties, "seconds", "number", Double::valueOf, 1.1),
                flags.isEmpty() ? List.of() : List.of(flags.split("\\s+")));
        if (options.trialsPerRound() == 0) {
            throw new IllegalArgumentException("None of those contenders runs those workloads on this JDK"
                    + " (fjp-timer needs JDK 25; virtual and virtual-group need 21)."
                    + " Add millpond, which runs all the others.");
        }
        return options;
    }

    List<Contender> contendersFor(Workload workload) {
        return contenders.stream().filter(workload::runsOn).toList();
    }

    int trialsPerRound() {
        return workloads.stream()
                .mapToInt(workload -> contendersFor(workload).size())
                .sum();
    }

    private static <E extends Enum<E>> Map<String, List<E>> byName(E[] values) {
        Map<String, List<E>> choices = new LinkedHashMap<>();
        for (E value : values) {
            choices.put(Names.of(value), List.of(value));
        }
        return choices;
    }

    private static <E extends Enum<E>> List<E> select(Properties properties, String key, Map<String, List<E>> choices) {
        List<String> names = Stream.of(
                        properties.getProperty(key, "").toLowerCase(Locale.ROOT).split("[,\\s]+"))
                .filter(name -> !name.isEmpty())
                .toList();
        List<E> selected = new ArrayList<>();
        for (String name : names.isEmpty() ? choices.keySet() : names) {
            List<E> choice = choices.get(name);
            if (choice == null) {
                throw new IllegalArgumentException("Unknown name '" + name + "' in " + key + ". Choose from: "
                        + String.join(", ", choices.keySet()));
            }
            selected.addAll(choice);
        }
        return selected.stream().distinct().sorted().toList();
    }

    private static <N extends Number> N positive(
            Properties properties, String key, String kind, Function<String, N> parser, N fallback) {
        String text = properties.getProperty(key, "").strip();
        String complaint = key + " must be a positive " + kind + ", but is '" + text + "'";
        N value;
        try {
            value = text.isEmpty() ? fallback : parser.apply(text);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(complaint, e);
        }
        if (value.doubleValue() <= 0 || !Double.isFinite(value.doubleValue())) {
            throw new IllegalArgumentException(complaint);
        }
        return value;
    }
}
