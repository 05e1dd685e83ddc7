package dev.millpond.support;

/** Reaches the virtual threads of Java 21 by reflection, because the tests compile for 17. */
public final class VirtualThreads {
    private VirtualThreads() {}

    public static Thread start(Runnable task) {
        try {
            return (Thread)
                    Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This JVM has no virtual threads", e);
        }
    }

    public static boolean isVirtual(Thread thread) {
        try {
            return (Boolean) Thread.class.getMethod("isVirtual").invoke(thread);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This JVM has no virtual threads", e);
        }
    }
}
