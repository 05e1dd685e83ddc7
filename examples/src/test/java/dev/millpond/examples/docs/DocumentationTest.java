package dev.millpond.examples.docs;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class DocumentationTest {
    /** Tests run in their module's folder. */
    private static final Path PROJECT_ROOT = Path.of("..");

    @TestFactory
    Stream<DynamicTest> everyJavaBlockCompilesAndRuns(@TempDir Path scratch) throws IOException {
        SnippetRunner runner = new SnippetRunner(scratch, Duration.ofMinutes(1));
        return Pages.snippets(PROJECT_ROOT).stream()
                .map(snippet -> dynamicTest(snippet.name(), () -> runner.run(snippet)));
    }
}
