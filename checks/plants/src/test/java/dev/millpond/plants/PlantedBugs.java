package dev.millpond.plants;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Shows that the checks can fail: each {@link Plant} in {@code bugs/} is put into a copy of the sources, where its
 * check must then fail in the expected way.
 *
 * <pre>
 * mvn -Pchecks -pl checks/plants -Dtest=PlantedBugs                      # all of them
 * mvn -Pchecks -pl checks/plants -Dtest=PlantedBugs -Dplants='wake-*'    # some, by file name
 * mvn -Pchecks -pl checks/plants -Dtest=PlantedBugs#stillApplies         # only that each text is still there
 * </pre>
 */
class PlantedBugs {
    private static final Path PROJECT = Path.of(System.getProperty("project.root"));
    private static ProjectCopy copy;

    @BeforeAll
    static void copySources(@TempDir Path directory) throws IOException {
        copy = ProjectCopy.of(PROJECT, directory);
    }

    static List<Plant> plants() throws IOException {
        List<Plant> plants = new ArrayList<>();
        String pattern = System.getProperty("plants", "*") + ".properties";
        try (DirectoryStream<Path> files = Files.newDirectoryStream(Path.of("bugs"), pattern)) {
            for (Path file : files) {
                plants.add(Plant.read(file));
            }
        }
        plants.sort(Comparator.comparing(Plant::name));
        return plants;
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("plants")
    void stillApplies(Plant plant) throws IOException {
        String source = Files.readString(plant.sourceIn(PROJECT));
        assertThat(plant.applyTo(source)).isNotEqualTo(source);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("plants")
    void isCaught(Plant plant) throws IOException, InterruptedException {
        long start = System.nanoTime();
        ProjectCopy.Build build = buildWith(plant);
        String verdict = "%s %s. The build said:%n%s";

        assertThat(build.output())
                .withFailMessage(verdict, plant, "does not compile", build.output())
                .doesNotContain("COMPILATION ERROR");
        assertThat(build.passed())
                .withFailMessage(verdict, plant, "was missed by " + plant.check(), build.output())
                .isFalse();
        String failure = build.output()
                .lines()
                .dropWhile(line -> !line.matches(".*\\[ERROR] Tests run: .*"))
                .filter(plant.failure().asPredicate())
                .findFirst()
                .orElse(null);
        assertThat(failure)
                .withFailMessage(verdict, plant, "did not fail with /" + plant.failure() + "/", build.output())
                .isNotNull();

        long seconds = Duration.ofNanos(System.nanoTime() - start).toSeconds();
        System.out.printf("%s: caught by %s in %d s%n    %s%n", plant, plant.check(), seconds, failure.strip());
    }

    private static ProjectCopy.Build buildWith(Plant plant) throws IOException, InterruptedException {
        Path file = plant.sourceIn(copy.root());
        String sound = Files.readString(file);
        Files.writeString(file, plant.applyTo(sound));
        try {
            return copy.run(plant.module(), plant.check());
        } finally {
            Files.writeString(file, sound);
        }
    }
}
