package dev.millpond.examples.rpc;

import java.nio.ByteBuffer;

/** A request with its argument, or a reply with its result. A reply carries the id of its request. */
record Frame(long id, long value) {
    static final int BYTES = 2 * Long.BYTES;

    static Frame readFrom(ByteBuffer buffer) {
        return new Frame(buffer.getLong(), buffer.getLong());
    }

    ByteBuffer toBuffer() {
        return ByteBuffer.allocate(BYTES).putLong(id).putLong(value).flip();
    }
}
