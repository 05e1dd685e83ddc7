package dev.millpond.plants;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Pattern;

/**
 * A bug to plant in the core, read from a properties file with these keys.
 *
 * @param file the source file, relative to the core's {@code dev/millpond} directory
 * @param replace text that occurs exactly once in that file
 * @param with what to put in its place
 * @param module the Maven module of the check that must catch the bug
 * @param check that check, as Surefire's {@code -Dtest} names it
 * @param failure a regular expression for the failure that the bug must cause
 */
record Plant(String name, String file, String replace, String with, String module, String check, Pattern failure) {
    static Plant read(Path path) throws IOException {
        Properties keys = new Properties();
        try (Reader reader = Files.newBufferedReader(path)) {
            keys.load(reader);
        }
        String name = path.getFileName().toString().replace(".properties", "");
        return new Plant(
                name,
                required(keys, "file", path),
                required(keys, "replace", path),
                required(keys, "with", path),
                required(keys, "module", path),
                required(keys, "check", path),
                Pattern.compile(required(keys, "failure", path)));
    }

    private static String required(Properties keys, String key, Path path) {
        return Objects.requireNonNull(keys.getProperty(key), () -> path + " has no '" + key + "'");
    }

    Path sourceIn(Path project) {
        return project.resolve("millpond-core/src/main/java/dev/millpond").resolve(file);
    }

    String applyTo(String source) {
        assertThat(Pattern.compile(replace, Pattern.LITERAL)
                        .matcher(source)
                        .results()
                        .count())
                .as("occurrences in %s of the text that %s replaces, `%s`", file, name, replace)
                .isOne();
        return source.replace(replace, with);
    }

    @Override
    public String toString() {
        return name;
    }
}
