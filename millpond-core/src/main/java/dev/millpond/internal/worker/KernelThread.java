package dev.millpond.internal.worker;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** A thread as Linux sees it. Only the kernel knows whether native code is waiting for I/O or for a processor. */
record KernelThread(File stat) {
    private static final File SELF = new File("/proc/thread-self/stat");

    /** Enough for the id, the name in brackets and the state, which come first. */
    private static final int HEAD_BYTES = 48;

    /** Returns the calling thread, or null if the system does not show it. */
    static @Nullable KernelThread current() {
        try {
            return SELF.exists() ? new KernelThread(SELF.getCanonicalFile()) : null;
        } catch (IOException | SecurityException hidden) {
            return null;
        }
    }

    /** Returns whether the thread neither has a processor nor wants one. */
    boolean isAsleep() throws IOException {
        try (FileInputStream in = new FileInputStream(stat)) {
            String head = new String(in.readNBytes(HEAD_BYTES), StandardCharsets.ISO_8859_1);
            return !head.startsWith(") R", head.lastIndexOf(')'));
        }
    }
}
