package dev.millpond.examples.echo;

import java.nio.ByteBuffer;

/** The bytes that a client sends. They follow from its port, so a copy can be checked without keeping the original. */
final class Script {
    private static final long SCRAMBLE = 0x9E3779B97F4A7C15L;

    private final int port;
    private long position;

    Script(int port) {
        this.port = port;
    }

    long position() {
        return position;
    }

    ByteBuffer next(int length) {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        while (bytes.hasRemaining()) {
            bytes.put(nextByte());
        }
        return bytes.flip();
    }

    /** Consumes a copy of the next bytes, and returns how many of them are wrong. */
    int countErrors(ByteBuffer copy) {
        int errors = 0;
        while (copy.hasRemaining()) {
            errors += copy.get() == nextByte() ? 0 : 1;
        }
        return errors;
    }

    private byte nextByte() {
        return (byte) (((((long) port << 32) + position++) * SCRAMBLE) >>> 56);
    }
}
