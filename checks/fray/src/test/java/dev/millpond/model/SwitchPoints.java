package dev.millpond.model;

import dev.millpond.internal.lock.Mutex;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.VarHandle;
import java.security.ProtectionDomain;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * A Java agent that lets Fray switch threads before the shared accesses in Millpond that it would pass over: most
 * {@link VarHandle} modes, field updaters, a synchronizer's state, and interrupts. It would take each of them as one
 * step with whatever came before, and so never explore the races in between.
 */
public final class SwitchPoints implements ClassFileTransformer {
    private static final String SELF = Type.getInternalName(SwitchPoints.class);
    private static final String RENDEZVOUS = "dev/millpond/model/Rendezvous";
    private static final String WORKER = "dev.millpond.internal.worker.Worker";
    private static final Set<String> SEEN_BY_FRAY = Set.of("compareAndSet", "getVolatile", "setVolatile");
    private static final AtomicInteger WATCHED_BY_FRAY = new AtomicInteger();

    private SwitchPoints() {}

    public static void premain(String arguments, Instrumentation instrumentation) {
        instrumentation.addTransformer(new SwitchPoints());
    }

    /** Lets any other thread run here. */
    public static void reach() {
        WATCHED_BY_FRAY.get();
    }

    /**
     * Stands in for {@link Semaphore#tryAcquire()}, which under Fray wrongly throws if the thread has been interrupted.
     * Fray does not switch threads between draining and releasing.
     */
    public static boolean tryAcquire(Semaphore semaphore) {
        reach();
        int permits = semaphore.drainPermits();
        if (permits > 1) {
            semaphore.release(permits - 1);
        }
        return permits > 0;
    }

    /**
     * Stands in for {@link LockSupport#parkNanos(Object, long)}. Fray ends any timed wait once no other thread can take a
     * step, which would make up for a lost wake-up, so a wait of centuries has no time-out here.
     */
    public static void parkNanos(Object blocker, long nanos) {
        if (blocker.getClass().getName().equals(WORKER)) {
            // After a failure Fray ends threads by throwing here. A worker that has caught one such throw would go on
            // for ever.
            reach();
        }
        if (nanos > Long.MAX_VALUE / 2) {
            LockSupport.park(blocker);
        } else {
            LockSupport.parkNanos(blocker, nanos);
        }
    }

    /**
     * Stands in for a timed wait for a {@link Mutex}, and gives up at once. Fray would never let the time run out while the holder
     * can take a step, and so never explore what follows.
     */
    public static boolean tryAcquireNanos(Object mutex, int unusedMode, long unusedNanos) {
        return ((Mutex) mutex).tryLock();
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] code) {
        if (name == null || !name.startsWith("dev/millpond/")) {
            return null;
        }
        ClassWriter writer = new ClassWriter(0);
        ClassVisitor marker = new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String method, String type, String generic, String[] thrown) {
                return new AccessMarker(
                        super.visitMethod(access, method, type, generic, thrown),
                        Rendezvous.METHOD.equals(name + "." + method));
            }
        };
        new ClassReader(code).accept(marker, 0);
        return writer.toByteArray();
    }

    private static boolean isMissedByFray(String owner, String method) {
        return (owner.equals("java/lang/invoke/VarHandle") && !SEEN_BY_FRAY.contains(method))
                || owner.endsWith("FieldUpdater")
                || method.equals("compareAndSetState")
                || (owner.equals("java/lang/Thread") && method.startsWith("interrupt"));
    }

    private static final class AccessMarker extends MethodVisitor {
        private final boolean isRendezvous;

        AccessMarker(MethodVisitor next, boolean isRendezvous) {
            super(Opcodes.ASM9, next);
            this.isRendezvous = isRendezvous;
        }

        @Override
        public void visitFieldInsn(int opcode, String owner, String field, String type) {
            meetIf(field.equals(Rendezvous.FIELD));
            super.visitFieldInsn(opcode, owner, field, type);
        }

        private void meetIf(boolean isAccess) {
            if (isRendezvous && isAccess) {
                super.visitMethodInsn(Opcodes.INVOKESTATIC, RENDEZVOUS, "arrive", "()V", false);
            }
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String method, String type, boolean onInterface) {
            if ((owner + "." + method + type).equals("java/util/concurrent/Semaphore.tryAcquire()Z")) {
                super.visitMethodInsn(Opcodes.INVOKESTATIC, SELF, method, "(L" + owner + ";)Z", false);
                return;
            }
            if (method.equals("parkNanos") && type.equals("(Ljava/lang/Object;J)V")) {
                super.visitMethodInsn(Opcodes.INVOKESTATIC, SELF, method, type, false);
                return;
            }
            if (method.equals("tryAcquireNanos")) {
                super.visitMethodInsn(Opcodes.INVOKESTATIC, SELF, method, "(Ljava/lang/Object;IJ)Z", false);
                return;
            }
            meetIf(owner.equals("java/lang/invoke/VarHandle"));
            if (isMissedByFray(owner, method)) {
                super.visitMethodInsn(Opcodes.INVOKESTATIC, SELF, "reach", "()V", false);
            }
            super.visitMethodInsn(opcode, owner, method, type, onInterface);
        }
    }
}
