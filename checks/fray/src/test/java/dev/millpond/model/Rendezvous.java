package dev.millpond.model;

import java.util.concurrent.CountDownLatch;

/**
 * Brings a scenario level with the thread that is about to ring an alarm, and holds that back for a while. It races with a
 * put-off for one step of a long path, which dawdling alone hits once in some hundreds of schedules.
 */
public final class Rendezvous {
    /** The method in which {@link SwitchPoints} calls {@link #arrive} before each access to {@link #FIELD} or a VarHandle. */
    static final String METHOD = "dev/millpond/Bell.comeDue";

    static final String FIELD = "putOffTo";

    /** Its look, its claim, and its second look. Each meeting is at the next of these. */
    private static final int ACCESSES = 3;

    private static int meetings;
    private static int accessesToPass;
    private static CountDownLatch arrival;

    private Rendezvous() {}

    /** Does what makes an alarm due, and returns once a thread has come to it. Fray reports a deadlock if none does. */
    public static void meetAfter(Runnable cause) throws InterruptedException {
        CountDownLatch awaited = new CountDownLatch(1);
        arrival = awaited;
        accessesToPass = meetings++ % ACCESSES;
        cause.run();
        awaited.await();
    }

    public static void arrive() {
        CountDownLatch awaited = arrival;
        if (awaited != null && accessesToPass-- == 0) {
            arrival = null;
            awaited.countDown();
            Threads.dawdle();
        }
    }
}
