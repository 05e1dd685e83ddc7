package dev.millpond.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.examples.rpc.RpcExample;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class RpcExampleTest {
    @Test
    void aSmallRunPasses() {
        assertThat(Run.outputOfPassing(new RpcExample(2_000, Duration.ofMillis(500))))
                .contains("held at once = calls (2000 = 2000)", "late calls (17 = 17)", "10 of 10 checks hold");
    }

    @Test
    void theChecksHoldWhenTheMachineIsTooSlowForAnyReplyToComeInTime() {
        assertThat(Run.outputOfPassing(new RpcExample(2_000, Duration.ofNanos(1))))
                .contains("10 of 10 checks hold");
    }
}
