package dev.millpond.examples.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The project's Markdown pages: README.md and whatever is under docs/. */
final class Pages {
    private Pages() {}

    /** Fails if the README has no snippet, so that looking in the wrong place cannot pass for success. */
    static List<Snippet> snippets(Path root) throws IOException {
        List<Snippet> snippets = new ArrayList<>(read(root, root.resolve("README.md")));
        assertThat(snippets).as("java blocks in README.md").isNotEmpty();
        Path docs = root.resolve("docs");
        if (Files.isDirectory(docs)) {
            try (Stream<Path> files = Files.walk(docs)) {
                for (Path page : files.filter(file -> file.toString().endsWith(".md"))
                        .sorted()
                        .toList()) {
                    snippets.addAll(read(root, page));
                }
            }
        }
        return snippets;
    }

    private static List<Snippet> read(Path root, Path page) throws IOException {
        return Snippet.findAll(root.relativize(page).toString().replace('\\', '/'), Files.readString(page));
    }
}
