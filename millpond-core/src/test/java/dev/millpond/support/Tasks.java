package dev.millpond.support;

/** Tasks that many tests need. */
public final class Tasks {
    public static final Runnable NOTHING = () -> {};

    private Tasks() {}

    /** A task that throws the failure as it is, even a checked one. */
    public static Runnable throwing(Throwable failure) {
        return () -> Tasks.<RuntimeException>throwUnchecked(failure);
    }

    /** The task, with the name as its {@code toString()}. */
    public static Runnable named(String name, Runnable task) {
        return new Runnable() {
            @Override
            public void run() {
                task.run();
            }

            @Override
            public String toString() {
                return name;
            }
        };
    }

    @SuppressWarnings("unchecked")
    private static <T extends Throwable> void throwUnchecked(Throwable failure) throws T {
        throw (T) failure;
    }
}
