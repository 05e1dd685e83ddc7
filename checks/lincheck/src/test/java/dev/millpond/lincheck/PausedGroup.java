package dev.millpond.lincheck;

import dev.millpond.Group;
import dev.millpond.Pool;
import dev.millpond.internal.group.Home;
import dev.millpond.internal.worker.Clock;
import dev.millpond.internal.worker.Engine;
import dev.millpond.internal.worker.Supervisor;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;

/** A paused group in a pool that starts no thread, since Lincheck makes one for each interleaving and never closes it. */
final class PausedGroup {
    private PausedGroup() {}

    static Group build() {
        Pool pool = Pool.builder().name("checked").threads(0, 1).build();
        feignSupervisor(Home.of(pool).engine());
        Group group = pool.group("paused").build();
        group.pause();
        return group;
    }

    /** Paused work would start a real one, to keep the JVM alive. */
    private static void feignSupervisor(Engine engine) {
        try {
            Field onDuty = Supervisor.class.getDeclaredField("onDuty");
            Constructor<?> sleeper = onDuty.getType().getDeclaredConstructor(Clock.class);
            onDuty.setAccessible(true);
            sleeper.setAccessible(true);
            onDuty.set(engine.supervisor, sleeper.newInstance(engine.clock));
        } catch (ReflectiveOperationException changed) {
            throw new LinkageError("The supervisor's fields have changed", changed);
        }
    }
}
