package dev.millpond;

import dev.millpond.internal.timer.TimerNode;

/** A plain field to send between threads. A receiver that reads 0 got the parcel before its contents. */
final class Parcel extends TimerNode {
    int contents;

    Parcel() {
        super(null, (Runnable) () -> {}, false);
    }

    static Parcel packed() {
        Parcel parcel = new Parcel();
        parcel.contents = 1;
        return parcel;
    }

    /** Returns what the receiver sees, or -1 if it has received nothing. */
    static int open(Object received) {
        return received instanceof Parcel parcel ? parcel.contents : -1;
    }
}
