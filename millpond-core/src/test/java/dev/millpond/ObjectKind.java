package dev.millpond;

import static java.time.Duration.ZERO;

/** The objects whose callbacks a test can queue at will. */
enum ObjectKind {
    WORK_ITEM,
    ALARM;

    CallbackSource makeIn(Group group, Runnable callback) {
        return this == WORK_ITEM ? group.work(callback) : group.alarm(callback);
    }

    /** Queues that many callbacks, and returns the object. */
    static <S extends CallbackSource> S queue(S object, int callbacks) {
        for (int i = 0; i < callbacks; i++) {
            if (object instanceof Work work) {
                work.submit();
            } else {
                ((Alarm) object).arm(ZERO);
            }
        }
        return object;
    }

    /** The object whose callback is calling. */
    static CallbackSource current(Group group) {
        return group.currentCallback().source().orElseThrow();
    }
}
