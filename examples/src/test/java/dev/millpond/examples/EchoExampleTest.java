package dev.millpond.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.examples.echo.EchoExample;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class EchoExampleTest {
    private final ByteArrayOutputStream output = new ByteArrayOutputStream();

    @Test
    void aSmallRunPasses() {
        assertThat(run(100)).as(output.toString(UTF_8)).isZero();
        assertThat(output.toString(UTF_8)).contains("100 on at most", "14 of 14 checks hold");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void tooLowALimitOnOpenFilesFailsAndSaysWhatToDo() {
        assertThat(run(Integer.MAX_VALUE)).isEqualTo(1);
        assertThat(output.toString(UTF_8)).contains("limit on open files", "ulimit -n", "0 of 1 checks hold");
    }

    private int run(int connections) {
        var example = new EchoExample(connections, Duration.ofMillis(500));
        return new Launcher(Map.of("echo", example), new PrintStream(output, true, UTF_8)).run("echo");
    }
}
