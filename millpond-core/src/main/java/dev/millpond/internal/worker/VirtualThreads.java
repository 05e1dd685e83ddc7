package dev.millpond.internal.worker;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.ThreadFactory;

/** Reaches the virtual threads of Java 21 from code that is compiled for 17. */
public final class VirtualThreads {
    public static final boolean AVAILABLE = Runtime.version().feature() >= 21;

    private VirtualThreads() {}

    /** Loaded only where there are virtual threads. */
    private static final class Api {
        static final MethodHandle IS_VIRTUAL;
        static final ThreadFactory FACTORY;

        static {
            try {
                IS_VIRTUAL = MethodHandles.publicLookup()
                        .findVirtual(Thread.class, "isVirtual", MethodType.methodType(boolean.class));
                Class<?> type = Class.forName("java.lang.Thread$Builder");
                Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
                type.getMethod("inheritInheritableThreadLocals", boolean.class).invoke(builder, false);
                FACTORY = (ThreadFactory) type.getMethod("factory").invoke(builder);
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("No virtual threads", e);
            }
        }

        private Api() {}
    }

    public static boolean isCurrent() {
        try {
            return AVAILABLE && (boolean) Api.IS_VIRTUAL.invokeExact(Thread.currentThread());
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }

    static Thread unstarted(Runnable body) {
        return Api.FACTORY.newThread(body);
    }
}
