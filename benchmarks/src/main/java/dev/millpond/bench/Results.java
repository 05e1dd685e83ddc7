package dev.millpond.bench;

import dev.millpond.bench.contender.Contender;
import dev.millpond.bench.workload.Metric;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The figures of every round so far. */
final class Results {
    private record Key(Workload workload, Contender contender, Metric metric) {}

    private final Map<Key, List<Double>> rounds = new HashMap<>();

    void add(Workload workload, Contender contender, Map<Metric, Double> figures) {
        figures.forEach((metric, figure) -> rounds.computeIfAbsent(
                        new Key(workload, contender, metric), key -> new ArrayList<>())
                .add(figure));
    }

    Optional<Double> median(Workload workload, Contender contender, Metric metric) {
        return Optional.ofNullable(rounds.get(new Key(workload, contender, metric)))
                .map(figures -> {
                    List<Double> sorted = figures.stream().sorted().toList();
                    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
                });
    }

    /** Whether even one timer fired early, in any round. */
    boolean firedEarly(Workload workload, Contender contender) {
        return rounds.getOrDefault(new Key(workload, contender, Metric.FIRED_EARLY), List.of()).stream()
                .anyMatch(count -> count > 0);
    }

    record Figure(Contender contender, double value) {}

    /** The figure of the peer that the goal ranks first. Firing early is no way to win, so it rules a peer out. */
    Optional<Figure> bestPeer(Goal goal) {
        return Stream.of(Contender.values())
                .filter(peer -> goal.peers().include(peer) && !firedEarly(goal.workload(), peer))
                .flatMap(peer -> figure(goal.workload(), peer, goal.ranking()).stream())
                .min(Comparator.comparingDouble(Figure::value))
                .flatMap(best -> figure(goal.workload(), best.contender(), goal.metric()));
    }

    private Optional<Figure> figure(Workload workload, Contender contender, Metric metric) {
        return median(workload, contender, metric).map(value -> new Figure(contender, value));
    }
}
