package dev.millpond.examples.echo;

import dev.millpond.examples.Report;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads a {@link TrafficLog} back, and compares it with what the clients sent. */
final class LogAudit {
    private final Map<Integer, Script> logged = new HashMap<>();
    private final long size;
    private long entries;
    private long wrongBytes;

    LogAudit(Path file) throws IOException {
        ByteBuffer log = ByteBuffer.wrap(Files.readAllBytes(file));
        size = log.remaining();
        while (log.remaining() >= TrafficLog.HEADER_BYTES) {
            int port = log.getInt();
            int length = log.getInt();
            if (length <= 0 || length > log.remaining()) {
                wrongBytes += TrafficLog.HEADER_BYTES;
                break;
            }
            wrongBytes += scriptOf(port).countErrors(log.slice(log.position(), length));
            log.position(log.position() + length);
            entries++;
        }
        wrongBytes += log.remaining();
    }

    void audit(TrafficLog log, List<Client> clients, Report report) {
        report.show("log", String.format(Locale.ROOT, "%,d bytes checked, in %,d entries", size, entries));
        report.checkEqual("wrong bytes in the log", wrongBytes, 0);
        report.checkEqual("bytes in the log = appended", size, log.bytesAppended());
        report.checkEqual("bytes reported written = appended", log.bytesWritten.sum(), log.bytesAppended());
        report.checkEqual(
                "clients with echoed <= logged <= sent",
                clients.stream().filter(this::isLogged).count(),
                clients.size());
    }

    /** The close may have caught a client's last message at any point. */
    private boolean isLogged(Client client) {
        long bytes = scriptOf(client.port).position();
        return client.echoed.position() <= bytes && bytes <= client.sent.position();
    }

    private Script scriptOf(int port) {
        return logged.computeIfAbsent(port, Script::new);
    }
}
