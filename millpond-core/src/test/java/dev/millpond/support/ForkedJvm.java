package dev.millpond.support;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Runs a program in a JVM of its own, for tests of heap limits and of JVM exit. */
public final class ForkedJvm {
    private static final long HANG_GUARD_SECONDS = 60;

    private ForkedJvm() {}

    /** Checks that the JVM exits by itself with status zero, and gives the lines that it printed on either stream. */
    public static List<String> run(Class<?> program, int heapMegabytes, String... arguments)
            throws IOException, InterruptedException {
        return run(program, heapMegabytes, "-XX:+ExitOnOutOfMemoryError", List.of(arguments));
    }

    /** As {@link #run}, for a program that fills its heap on purpose. */
    public static List<String> runPastFullHeap(Class<?> program, int heapMegabytes)
            throws IOException, InterruptedException {
        // With the overhead limit, the JVM goes on refusing to allocate after the heap has been freed.
        return run(program, heapMegabytes, "-XX:-UseGCOverheadLimit", List.of());
    }

    private static List<String> run(Class<?> program, int heapMegabytes, String flag, List<String> arguments)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + heapMegabytes + "m",
                flag,
                "-cp",
                System.getProperty("java.class.path"),
                program.getName()));
        command.addAll(arguments);

        Path output = Files.createTempFile("millpond-fork", ".log");
        var builder = new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
        // The JVM announces these in its output, and they could override the heap size.
        builder.environment().keySet().removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        Process process = builder.start();
        try {
            boolean exited = process.waitFor(HANG_GUARD_SECONDS, SECONDS);
            List<String> lines = Files.readAllLines(output);
            assertThat(exited)
                    .as("the JVM has exited, after printing %s", lines)
                    .isTrue();
            assertThat(process.exitValue())
                    .as("exit status, after printing %s", lines)
                    .isZero();
            return lines;
        } finally {
            process.destroyForcibly().waitFor();
            Files.delete(output);
        }
    }
}
