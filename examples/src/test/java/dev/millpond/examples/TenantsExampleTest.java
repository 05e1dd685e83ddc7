package dev.millpond.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.examples.tenants.TenantsExample;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TenantsExampleTest {
    @Test
    void aSmallRunPassesAndShowsBothLatencies() {
        var output = new ByteArrayOutputStream();
        var example = new TenantsExample(50, 400, Duration.ofMillis(50));
        var launcher = new Launcher(Map.of("small", example), new PrintStream(output, true, UTF_8));

        int status = launcher.run("small");

        assertThat(status).as(output.toString(UTF_8)).isZero();
        assertThat(output.toString(UTF_8))
                .containsPattern("before .*median .*400 requests")
                .containsPattern("during .*median .*400 requests")
                .containsPattern("still running: .*stuck-call")
                .contains("11 of 11 checks hold");
    }
}
