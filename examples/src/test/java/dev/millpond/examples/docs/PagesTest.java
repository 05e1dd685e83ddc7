package dev.millpond.examples.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PagesTest {
    @TempDir
    Path root;

    @Test
    void findsJavaBlocksByPageAndLine() throws IOException {
        Files.writeString(root.resolve("README.md"), """
                ```javascript
                other();
                ```
                ```java
                first();
                ```
                """);
        Files.writeString(Files.createDirectory(root.resolve("docs")).resolve("timers.md"), """
                1. In a list:
                   ```java
                   second();
                   ```
                """);

        assertThat(Pages.snippets(root))
                .containsExactly(
                        new Snippet("README.md", 4, "first();\n"), new Snippet("docs/timers.md", 2, "second();\n"));
    }

    @Test
    void aReadmeWithoutABlockFails() throws IOException {
        Files.writeString(root.resolve("README.md"), "# Only prose\n");

        assertThatThrownBy(() -> Pages.snippets(root)).hasMessageContaining("java blocks in README.md");
    }
}
