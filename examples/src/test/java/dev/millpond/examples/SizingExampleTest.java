package dev.millpond.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.examples.sizing.SizingExample;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Element;

class SizingExampleTest {
    @Test
    void aSmallRunPassesAndPlotsItsPhases(@TempDir Path folder) throws Exception {
        Path plot = folder.resolve("new").resolve("sizing.svg");
        var output = new ByteArrayOutputStream();
        var launcher =
                new Launcher(Map.of("small", new SizingExample(0.01, plot)), new PrintStream(output, true, UTF_8));

        int status = launcher.run("small");

        assertThat(status).as(output.toString(UTF_8)).isZero();
        assertThat(output.toString(UTF_8)).contains("fixed 32", "fixed 500", "Pool.create()", "8 of 8 checks hold");
        Element svg = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(plot.toFile())
                .getDocumentElement();
        assertThat(svg.getTextContent())
                .containsSubsequence("computing", "blocking", "one lock", "computing", "blocking", "one lock");
        assertThat(plot).content(UTF_8).doesNotContain("NaN", "Infinity");
    }
}
