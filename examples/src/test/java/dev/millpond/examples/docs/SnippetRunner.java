package dev.millpond.examples.docs;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.Assertions.fail;

import java.io.IOException;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.function.Executable;

/** Compiles a snippet as the body of a method, and runs it. */
final class SnippetRunner {
    private static final String CLASS_NAME = "Block";
    private static final String IMPORTS = Stream.of(
                    "dev.millpond",
                    "dev.millpond.cron",
                    "dev.millpond.io",
                    "dev.millpond.keyed",
                    "dev.millpond.waits",
                    "java.net",
                    "java.nio",
                    "java.nio.channels",
                    "java.nio.file",
                    "java.time",
                    "java.util",
                    "java.util.concurrent")
            .collect(Collectors.joining(".*; import ", "import ", ".*;"));
    private static final String OPENING = "public class " + CLASS_NAME + " implements " + Executable.class.getName()
            + " { public void execute() throws Exception { ";
    private static final Pattern LEADING_IMPORTS = Pattern.compile("\\A(?:[ \\t]*(?:import\\s.*|//.*)?\\n)*");

    private final Path scratch;
    private final Duration hangGuard;

    SnippetRunner(Path scratch, Duration hangGuard) {
        this.scratch = scratch;
        this.hangGuard = hangGuard;
    }

    void run(Snippet snippet) throws IOException, ReflectiveOperationException {
        URL[] classes = {compile(snippet).toUri().toURL()};
        try (URLClassLoader loader = new URLClassLoader(classes, getClass().getClassLoader())) {
            loader.setDefaultAssertionStatus(true);
            Executable block =
                    (Executable) loader.loadClass(CLASS_NAME).getConstructor().newInstance();
            // Maven's summary omits a dynamic test's name, so each failure carries it.
            assertTimeoutPreemptively(
                    hangGuard, () -> assertDoesNotThrow(block, snippet.name()), snippet.name() + " did not end");
        }
    }

    private Path compile(Snippet snippet) throws IOException {
        Path folder = Files.createTempDirectory(scratch, "block");
        Path source = Files.writeString(folder.resolve(CLASS_NAME + ".java"), wrap(snippet));
        List<String> options = List.of(
                "--release", "17", "-proc:none", "-encoding", "UTF-8", "-cp", System.getProperty("java.class.path"));
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        StringWriter errors = new StringWriter();
        try (StandardJavaFileManager files = javac.getStandardFileManager(null, null, null)) {
            if (!javac.getTask(errors, files, null, options, null, files.getJavaFileObjects(source))
                    .call()) {
                fail(snippet.name() + " does not compile:\n"
                        + errors.toString().replace(source.toString(), snippet.page()));
            }
        }
        return folder;
    }

    /** Keeps each statement on the line it has in its page, so that errors and stack traces point there. */
    private static String wrap(Snippet snippet) {
        return IMPORTS
                + "\n".repeat(snippet.line())
                + LEADING_IMPORTS.matcher(snippet.code()).replaceFirst("$0" + OPENING)
                + "}}";
    }
}
