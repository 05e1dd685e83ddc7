package dev.millpond;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.millpond.support.Step;
import java.util.SplittableRandom;
import java.util.zip.Deflater;

/** About a millisecond of work that never blocks. */
enum Computation implements Step {
    IN_JAVA {
        @Override
        public void run() {
            StressFixture.spin(MILLISECONDS.toNanos(1));
        }
    },

    /** To the JVM, a thread that does this looks just like one in a socket read. */
    IN_NATIVE_CODE {
        @Override
        public void run() {
            var deflater = new Deflater();
            try {
                deflater.setInput(NOISE);
                deflater.finish();
                byte[] output = new byte[NOISE.length];
                while (!deflater.finished()) {
                    deflater.deflate(output);
                }
            } finally {
                deflater.end();
            }
        }
    };

    private static final byte[] NOISE = new byte[48 * 1_024];

    static {
        new SplittableRandom(0).nextBytes(NOISE);
    }
}
