package dev.millpond.bench;

import dev.millpond.bench.contender.Contender;
import dev.millpond.bench.workload.Metric;
import dev.millpond.bench.workload.Trial;
import dev.millpond.bench.workload.Work;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Both ends of running one trial in a fresh JVM. Figures come back in a file, which leaves the console to profilers. */
public final class Fork {
    private static final List<String> JVM_FLAGS = List.of(
            "-XX:+UseG1GC",
            "-XX:+AlwaysPreTouch", // Keeps first-touch page faults out of the figures.
            "-XX:MarkSweepDeadRatio=0", // A full collection then leaves live objects only.
            "-Djmh.blackhole.autoDetect=false"); // Detecting would start one more JVM.

    private Fork() {}

    static Map<Metric, Double> run(Workload workload, Trial trial, List<String> extraFlags)
            throws IOException, InterruptedException {
        Path file = Files.createTempFile("millpond-bench", ".properties");
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(JVM_FLAGS);
        String heap = workload.isLarge() ? "4g" : "1g";
        command.addAll(List.of("-Xms" + heap, "-Xmx" + heap));
        if (Runtime.version().feature() >= 23) {
            command.add("--sun-misc-unsafe-memory-access=allow"); // Peers use Unsafe, and should keep their fast paths.
        }
        command.addAll(extraFlags);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Fork.class.getName()));
        Stream.of(
                        workload,
                        trial.contender(),
                        trial.scale(),
                        trial.seconds(),
                        trial.work().stepsPerMicro(),
                        file)
                .map(String::valueOf)
                .forEach(command::add);
        try {
            await(
                    new ProcessBuilder(command).inheritIO().start(),
                    trial,
                    Names.of(workload) + " on " + Names.of(trial.contender()));
            Map<Metric, Double> figures = new EnumMap<>(Metric.class);
            for (String line : Files.readAllLines(file)) {
                String[] parts = line.split("=", 2);
                figures.put(Metric.valueOf(parts[0]), Double.valueOf(parts[1]));
            }
            return figures;
        } finally {
            Files.delete(file);
        }
    }

    private static void await(Process process, Trial trial, String what) throws IOException, InterruptedException {
        long patience = Math.round(60 * Math.max(1, trial.scale()) + trial.seconds());
        try {
            if (!process.waitFor(patience, TimeUnit.SECONDS)) {
                throw new IOException(what + " did not finish in " + patience + " s");
            }
            if (process.exitValue() != 0) {
                throw new IOException(what + " failed with exit code " + process.exitValue());
            }
        } finally {
            process.destroyForcibly();
        }
    }

    /** The forked end. It exits explicitly, as the contender's threads are still alive. */
    public static void main(String[] args) {
        int status = 1;
        try {
            var trial = new Trial(
                    Contender.valueOf(args[1]),
                    Double.parseDouble(args[2]),
                    Double.parseDouble(args[3]),
                    new Work(Double.parseDouble(args[4])));
            Map<Metric, Double> figures = Workload.valueOf(args[0]).measure(trial);
            Files.write(
                    Path.of(args[5]),
                    figures.entrySet().stream()
                            .map(e -> e.getKey().name() + "=" + e.getValue())
                            .toList());
            status = 0;
        } catch (Throwable failure) {
            System.getLogger(Fork.class.getName()).log(System.Logger.Level.ERROR, "The trial failed", failure);
        } finally {
            System.exit(status);
        }
    }
}
