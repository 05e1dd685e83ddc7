package dev.millpond.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LauncherTest {
    private final ByteArrayOutputStream output = new ByteArrayOutputStream();
    private final Launcher launcher = new Launcher(
            Map.of(
                    "sound", report -> report.checkAtLeast("enough", 2, 2),
                    "short", LauncherTest::fallShortThenBalance,
                    "crash", LauncherTest::crash),
            new PrintStream(output, true, UTF_8));

    @ParameterizedTest
    @ValueSource(strings = {"sound", "SOUND", " \tSound "})
    void ignoresCaseAndSurroundingSpaces(String name) {
        assertThat(launcher.run(name)).isZero();
        assertThat(output.toString(UTF_8)).contains("enough (2 >= 2)", "PASSED");
    }

    @ParameterizedTest
    @ValueSource(strings = {"soun", ""})
    void anUnknownNameListsTheValidOnes(String name) {
        assertThat(launcher.run(name)).isEqualTo(2);
        assertThat(output.toString(UTF_8)).contains('"' + name + '"', "crash, short, sound");
    }

    @Test
    void aLaterSoundCheckDoesNotHideAMismatch() {
        assertThat(launcher.run("short")).isEqualTo(1);
        assertThat(output.toString(UTF_8)).contains("enough (1 < 2)", "balanced (3 = 3)", "1 of 2 checks hold");
    }

    @Test
    void anExampleThatThrowsFails() {
        assertThat(launcher.run("crash")).isEqualTo(1);
        assertThat(output.toString(UTF_8)).contains("disk full").doesNotContain("PASSED");
    }

    private static void fallShortThenBalance(Report report) {
        report.checkAtLeast("enough", 1, 2);
        report.checkEqual("balanced", 3, 3);
    }

    private static void crash(Report report) throws IOException {
        throw new IOException("disk full");
    }
}
