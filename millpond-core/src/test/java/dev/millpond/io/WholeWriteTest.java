package dev.millpond.io;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.Group;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Files;
import java.util.Random;
import org.junit.jupiter.api.Test;

class WholeWriteTest extends IoFixture {
    private static final int LARGE = 1 << 21;

    private final byte[] payload = new byte[LARGE];

    @Test
    void aWriteThatASocketTakesInPiecesYieldsOneCallback() throws Exception {
        Link link = link(channelsOn(group));
        SocketIo<String> io = writingTooMuch(link);

        byte[] received = link.far().socket().getInputStream().readNBytes(LARGE);
        io.drain();

        assertThat(ByteBuffer.wrap(received)).isEqualTo(ByteBuffer.wrap(payload));
        assertThat(completions.only().bytes()).isEqualTo(LARGE);
    }

    @Test
    void aWriteThatIsCutShortByACloseFails() throws Exception {
        Link link = link();
        SocketIo<String> io = writingTooMuch(link);
        link.far().read(room());

        io.close();
        io.drain();

        assertThat(completions.only().failure()).isInstanceOf(ClosedChannelException.class);
    }

    @Test
    void aFilesShortWritesGoOnAtTheRightPositionEvenAfterAClose() throws Exception {
        Files.writeString(path(), "mill");
        Group disk = paused("disk");
        FileIo<String> io = FileIo.in(group, new ShortWrites(fileOn(disk)), completions::add);

        io.write(bytes("--pond").position(2), 4, "write");
        io.close();
        disk.resume();
        io.drain();

        assertThat(path()).hasContent("millpond");
        assertThat(completions.only().bytes()).isEqualTo(4);
    }

    private SocketIo<String> writingTooMuch(Link link) throws IOException {
        new Random(1).nextBytes(payload);
        link.near().setOption(StandardSocketOptions.SO_SNDBUF, 1 << 17);
        link.far().setOption(StandardSocketOptions.SO_RCVBUF, 1 << 17);
        SocketIo<String> io = SocketIo.in(group, link.near(), completions::add);
        io.write(ByteBuffer.wrap(payload), "write");
        return io;
    }
}
