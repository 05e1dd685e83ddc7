package dev.millpond.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.examples.echo.EchoExample;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class EchoExampleTest {
    private static final Duration IDLE_LIMIT = Duration.ofMillis(500);

    @Test
    void aSmallRunPasses() {
        assertThat(Run.outputOfPassing(new EchoExample(100, IDLE_LIMIT)))
                .contains("100 on at most", "14 of 14 checks hold");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void tooLowALimitOnOpenFilesFailsAndSaysWhatToDo() {
        Run run = Run.of(new EchoExample(Integer.MAX_VALUE, IDLE_LIMIT));

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.output()).contains("limit on open files", "ulimit -n", "0 of 1 checks hold");
    }
}
