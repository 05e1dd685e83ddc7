package dev.millpond.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Map;

/** How an example ended, and what it printed. */
record Run(int status, String output) {
    static Run of(Example example) {
        var output = new ByteArrayOutputStream();
        int status = new Launcher(Map.of("example", example), new PrintStream(output, true, UTF_8)).run("example");
        return new Run(status, output.toString(UTF_8));
    }

    static String outputOfPassing(Example example) {
        Run run = of(example);
        assertThat(run.status).as(run.output).isZero();
        return run.output;
    }
}
