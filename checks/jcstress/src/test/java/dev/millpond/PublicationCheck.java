package dev.millpond;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Runs the jcstress tests briefly, on optimized code. {@code -Djcstress.millis=N} gives each iteration longer. */
class PublicationCheck {
    private static final int HANG_GUARD_MINUTES = 30;

    @Test
    void lanesAndTimers() throws IOException, InterruptedException {
        stress("(Lane|Timer)Publication", 2);
    }

    @Test
    void pool() throws IOException, InterruptedException {
        stress("PoolPublication", 1);
    }

    /** Allows jcstress only as many processors as one test has actors, so that tests do not run side by side. */
    private static void stress(String tests, int actors) throws IOException, InterruptedException {
        assumeTrue(Runtime.getRuntime().availableProcessors() > 1, "One processor cannot run two threads at once");
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-cp", classPath(), "org.openjdk.jcstress.Main"));
        command.addAll(List.of("-t", tests, "-c", String.valueOf(actors), "-r", "report-" + actors));
        command.addAll(List.of("-m", "quick", "-iters", "3", "-time", System.getProperty("jcstress.millis", "300")));
        // One JVM configuration instead of dozens, and no pinning, which would put a pool on its caller's processor.
        command.addAll(List.of("-jvmArgs", "-XX:-TieredCompilation", "-sc", "false", "-af", "NONE"));
        Path log = Path.of("report-" + actors + ".log");
        Process jcstress = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(jcstress.waitFor(HANG_GUARD_MINUTES, TimeUnit.MINUTES))
                    .as("jcstress ended")
                    .isTrue();
        } finally {
            jcstress.descendants().forEach(ProcessHandle::destroyForcibly);
            jcstress.destroyForcibly();
        }
        String output = Files.readString(log);
        assertThat(jcstress.exitValue()).withFailMessage("%s", output).isZero();
        // jcstress also exits with 0 when it has found no test, or has skipped some.
        assertThat(output).containsPattern("Results: ([1-9]\\d*) planned; \\1 passed");
    }

    /** Leaves out the directories that do not exist, on which jcstress trips. */
    private static String classPath() {
        return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> Files.exists(Path.of(entry)))
                .collect(Collectors.joining(File.pathSeparator));
    }
}
