package dev.millpond.examples.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SnippetRunnerTest {
    private static final Duration PATIENT = Duration.ofMinutes(1);

    @TempDir
    Path scratch;

    @Test
    void runsStatementsWithTheirOwnAndTheStandardImports() throws Exception {
        Path result = scratch.resolve("result.txt");

        run(PATIENT, """
                import java.nio.file.Files;

                import java.nio.file.Path;

                try (Pool pool = Pool.create()) {
                    Future<List<Duration>> job = pool.submit(() -> List.of(Duration.ZERO));
                    Files.writeString(Path.of(java.net.URI.create("%s")), job.get().toString());
                } // a closing comment
                """.formatted(result.toUri()));

        assertThat(result).hasContent("[PT0S]");
    }

    @Test
    void aBlockThatDoesNotCompileIsCaughtAtItsLine() {
        assertThatThrownBy(() -> run(PATIENT, "int fine = 1;\nPool.noSuchMethod();\n"))
                .hasMessageContainingAll("page.md:10 does not compile", "page.md:12:", "noSuchMethod");
    }

    @Test
    void aBlockThatThrowsIsCaught() {
        assertThatThrownBy(() -> run(PATIENT, "Integer.parseInt(\"pond\");\n"))
                .hasMessageContaining("page.md:10")
                .hasCauseInstanceOf(NumberFormatException.class);
    }

    @Test
    void aFalseAssertStatementIsCaught() {
        assertThatThrownBy(() -> run(PATIENT, "assert 1 > 2 : \"untrue\";\n")).hasRootCauseMessage("untrue");
    }

    @Test
    void aBlockThatHangsIsCaught() {
        assertThatThrownBy(() -> run(Duration.ofMillis(100), "new CountDownLatch(1).await();\n"))
                .hasMessageContaining("page.md:10 did not end");
    }

    private void run(Duration hangGuard, String code) throws IOException, ReflectiveOperationException {
        new SnippetRunner(scratch, hangGuard).run(new Snippet("page.md", 10, code));
    }
}
