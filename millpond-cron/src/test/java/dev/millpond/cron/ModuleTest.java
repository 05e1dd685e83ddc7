package dev.millpond.cron;

import static org.assertj.core.api.Assertions.assertThat;

import com.cronutils.parser.CronParserField;
import dev.millpond.Schedule;
import dev.millpond.cron.user.Program;
import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ModuleTest {
    @Test
    void runsOnTheModulePathWithOneLibraryAndPrintsNothing(@TempDir Path scratch) throws Exception {
        Path output = scratch.resolve("output.txt");
        Process java = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--module-path",
                        String.join(
                                File.pathSeparator,
                                homeOf(Cron.class),
                                homeOf(Schedule.class),
                                homeOf(CronParserField.class)),
                        "--add-modules=dev.millpond.cron",
                        "--class-path",
                        homeOf(Program.class),
                        Program.class.getName())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            int status = java.waitFor();

            // The launcher itself says so when the environment gives it options.
            assertThat(Files.readAllLines(output))
                    .filteredOn(line -> !line.contains("Picked up"))
                    .containsExactly("1970-01-01T00:05:00Z");
            assertThat(status).isZero();
        } finally {
            java.destroyForcibly();
        }
    }

    private static String homeOf(Class<?> type) throws URISyntaxException {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI())
                .toString();
    }
}
