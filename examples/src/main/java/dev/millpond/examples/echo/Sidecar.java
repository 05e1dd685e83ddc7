package dev.millpond.examples.echo;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.millpond.Group;
import dev.millpond.waits.Waitable;
import dev.millpond.waits.Watch;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;

/** A child process that is restarted whenever it exits, until its group is closed. No thread of the pool waits for it. */
final class Sidecar {
    final List<Process> started = new CopyOnWriteArrayList<>();

    private final Watch exit;
    private final CountDownLatch restarted = new CountDownLatch(1);

    Sidecar(Group parent) {
        // A resource is closed after the group's last callback, so no restart can follow it.
        Group group = parent.group("sidecar").resource(this::stop).build();
        exit = Watch.in(group, wakeup -> restart());
    }

    void start() throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process process = new ProcessBuilder(
                        java, "-cp", System.getProperty("java.class.path"), Program.class.getName())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        started.add(process);
        exit.arm(Waitable.of(process));
    }

    /** Kills the first process, and waits for a second. */
    void crash(Duration patience) throws InterruptedException {
        started.get(0).destroyForcibly();
        restarted.await(patience.toNanos(), NANOSECONDS);
    }

    private void restart() {
        try {
            start();
            restarted.countDown();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void stop() throws InterruptedException {
        for (Process process : started) {
            process.destroyForcibly().waitFor();
        }
    }

    /** Runs until its input ends, so that it cannot outlive its parent. */
    static final class Program {
        private Program() {}

        public static void main(String[] args) throws IOException {
            System.in.transferTo(OutputStream.nullOutputStream());
        }
    }
}
