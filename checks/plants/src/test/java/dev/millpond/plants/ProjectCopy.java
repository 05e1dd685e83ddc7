package dev.millpond.plants;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** A throw-away copy of the project's sources, in which Maven can run one check. */
record ProjectCopy(Path root) {
    private static final Set<String> NOT_SOURCES = Set.of(".git", "target");
    private static final int HANG_GUARD_MINUTES = 10;

    record Build(boolean passed, String output) {}

    static ProjectCopy of(Path project, Path destination) throws IOException {
        Files.walkFileTree(project, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes unused) throws IOException {
                if (NOT_SOURCES.contains(directory.getFileName().toString())) {
                    return FileVisitResult.SKIP_SUBTREE;
                }
                Files.createDirectories(destination.resolve(project.relativize(directory)));
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes unused) throws IOException {
                Files.copy(file, destination.resolve(project.relativize(file)), StandardCopyOption.COPY_ATTRIBUTES);
                return FileVisitResult.CONTINUE;
            }
        });
        return new ProjectCopy(destination);
    }

    Build run(String module, String check) throws IOException, InterruptedException {
        Path log = root.resolve("build.log");
        ProcessBuilder command = new ProcessBuilder(
                Path.of(System.getProperty("maven.home"), "bin", "mvn").toString(),
                "--batch-mode",
                "--quiet",
                "-Dmaven.repo.local=" + System.getProperty("maven.repo.local"),
                "-Pchecks",
                "--also-make",
                "--projects=" + module,
                "-Dtest=" + check,
                "test");
        // Each build lasts seconds, too short to repay the optimizing compiler.
        command.environment().merge("MAVEN_OPTS", "-XX:TieredStopAtLevel=1", (given, ours) -> given + " " + ours);
        Process maven = command.directory(root.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(maven.waitFor(HANG_GUARD_MINUTES, TimeUnit.MINUTES))
                    .as("%s ended within %d minutes", check, HANG_GUARD_MINUTES)
                    .isTrue();
            return new Build(maven.exitValue() == 0, Files.readString(log));
        } finally {
            maven.descendants().forEach(ProcessHandle::destroyForcibly);
            maven.destroyForcibly();
        }
    }
}
