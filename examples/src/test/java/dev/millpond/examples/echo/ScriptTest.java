package dev.millpond.examples.echo;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

class ScriptTest {
    private final ByteBuffer sent = new Script(40_000).next(100);

    @Test
    void oneChangedByteIsOneError() {
        sent.put(57, (byte) ~sent.get(57));

        assertThat(new Script(40_000).countErrors(sent)).isOne();
    }

    @Test
    void anotherClientsBytesAndShiftedBytesAreWrong() {
        assertThat(new Script(40_001).countErrors(sent.duplicate())).isGreaterThan(90);
        assertThat(new Script(40_000).countErrors(sent.position(1))).isGreaterThan(90);
    }
}
