package dev.millpond.examples;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.examples.service.ServiceExample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs in forked JVMs, to see the real exit status. */
class ServiceExampleTest {
    @TempDir
    Path logs;

    @TempDir
    Path scratch;

    @Test
    void aSmallRunPassesAndLeavesOnlyFreshLogs() throws Exception {
        Exit exit = fork(SmallRun.class, logs.toString());

        assertThat(exit.status()).as(exit.output()).isZero();
        assertThat(exit.output()).contains("requests/s", "timer lateness", "Snapshot[", "PASSED");
        assertThat(logs.resolve("access")).isEmptyDirectory();
        assertThat(logs.resolve("error")).isDirectoryContaining(file -> file.endsWith("0.log"));
    }

    @Test
    void aLogFileThatTheServiceDidNotWriteIsAMismatch() throws Exception {
        Files.createFile(Files.createDirectory(logs.resolve("error")).resolve("stray.log"));

        Exit exit = fork(SmallRun.class, logs.toString());

        assertThat(exit.status()).as(exit.output()).isEqualTo(1);
        assertThat(exit.output()).containsPattern("MISMATCH +log files written");
    }

    @Test
    void anUnknownNameOffersTheService() throws Exception {
        Exit exit = fork(Main.class, "servise");

        assertThat(exit.status()).as(exit.output()).isEqualTo(2);
        assertThat(exit.output()).containsPattern("one of: .*service");
    }

    private Exit fork(Class<?> main, String argument) throws IOException, InterruptedException {
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        Path output = scratch.resolve("output.txt");
        Process process = new ProcessBuilder(
                        java.toString(), "-cp", System.getProperty("java.class.path"), main.getName(), argument)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            boolean ended = process.waitFor(2, MINUTES);
            assertThat(ended)
                    .as("ended, after printing: %s", Files.readString(output))
                    .isTrue();
            return new Exit(process.exitValue(), Files.readString(output));
        } finally {
            process.destroyForcibly();
        }
    }

    private record Exit(int status, String output) {}

    static final class SmallRun {
        private SmallRun() {}

        public static void main(String[] args) {
            Example small = report -> ServiceExample.run(600, Path.of(args[0]), report);
            new Launcher(Map.of("small", small), System.out).runAndExit("small");
        }
    }
}
