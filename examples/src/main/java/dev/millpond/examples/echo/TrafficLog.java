package dev.millpond.examples.echo;

import static java.nio.file.StandardOpenOption.WRITE;

import dev.millpond.Group;
import dev.millpond.io.FileIo;
import dev.millpond.io.Io;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;

/** One file that every connection appends to. An entry is the client's port, a length, and that many bytes. */
final class TrafficLog {
    static final int HEADER_BYTES = 2 * Integer.BYTES;

    final LongAdder bytesWritten = new LongAdder();

    private final FileIo<ByteBuffer> file;
    private long end;

    TrafficLog(Group group, Path path) throws IOException {
        var channel = AsynchronousFileChannel.open(path, Set.of(WRITE), Io.executor(group));
        file = FileIo.in(group, channel, (self, done) -> bytesWritten.add(done.bytes()));
    }

    /** Starts the write and does not wait for it. The end moves only once it has started, so a refusal leaves no hole. */
    synchronized void append(int port, ByteBuffer data) {
        ByteBuffer bytes = ByteBuffer.allocate(HEADER_BYTES + data.remaining());
        bytes.putInt(port).putInt(data.remaining()).put(data);
        file.write(bytes.flip(), end, bytes);
        end += bytes.capacity();
    }

    synchronized long bytesAppended() {
        return end;
    }
}
