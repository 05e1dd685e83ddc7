package dev.millpond.bench;

import dev.millpond.bench.contender.Area;
import dev.millpond.bench.contender.Contender;
import dev.millpond.bench.workload.Metric;
import dev.millpond.bench.workload.Trial;
import dev.millpond.bench.workload.Work;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The entry point. Progress goes to standard error, and the tables to standard output. */
public final class Suite {
    private Suite() {}

    public static void main(String[] args) throws InterruptedException {
        try {
            if (args.length > 0) {
                throw new IllegalArgumentException(
                        "Unexpected argument '" + args[0] + "'. Options go before the class name:"
                                + " -Dworkloads, -Dcontenders, -Drounds, -Dscale, -Dseconds and -DjvmFlags.");
            }
            Options options = Options.from(System.getProperties());
            print(run(options), options);
        } catch (IllegalArgumentException | IOException e) {
            System.err.println(e.getMessage());
            System.exit(1);
        }
    }

    private static Results run(Options options) throws IOException, InterruptedException {
        var results = new Results();
        Work work = Work.calibrate();
        int total = options.rounds() * options.trialsPerRound();
        int started = 0;
        for (int round = 0; round < options.rounds(); round++) {
            for (Workload workload : options.workloads()) {
                List<Contender> order = new ArrayList<>(options.contendersFor(workload));
                Collections.rotate(order, -round); // No contender always goes first.
                for (Contender contender : order) {
                    System.err.printf("[%d/%d] %s on %s: ", ++started, total, Names.of(workload), Names.of(contender));
                    var trial = new Trial(contender, options.scale(), options.seconds(), work);
                    Map<Metric, Double> figures = Fork.run(workload, trial, options.jvmFlags());
                    results.add(workload, contender, figures);
                    System.err.println(figures.entrySet().stream()
                            .map(figure -> figure.getKey().label() + " = " + Report.number(figure.getValue()))
                            .collect(Collectors.joining("; ")));
                }
            }
        }
        return results;
    }

    private static void print(Results results, Options options) {
        System.out.printf(
                "%nJDK %s, %d processors, %s %s (%s); rounds: %d, scale: %s%s%n",
                Runtime.version(),
                Runtime.getRuntime().availableProcessors(),
                System.getProperty("os.name"),
                System.getProperty("os.version"),
                System.getProperty("os.arch"),
                options.rounds(),
                Report.number(options.scale()),
                options.jvmFlags().isEmpty() ? "" : ", extra flags: " + String.join(" ", options.jvmFlags()));
        System.out.print(Report.ratios(results));
        for (Area area : Area.values()) {
            System.out.print(Report.medians(results, area, options.contenders()));
        }
    }
}
