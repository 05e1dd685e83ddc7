package dev.millpond.cron.user;

import dev.millpond.cron.Cron;
import java.time.Instant;
import java.time.ZoneOffset;

/** Uses each kind of term, from a package outside the module. */
public final class Program {
    private Program() {}

    public static void main(String[] arguments) {
        System.out.println(Cron.parse("5,10-20/5 * L,1W JAN THU#1", ZoneOffset.UTC)
                .firstAfter(Instant.EPOCH)
                .orElseThrow());
    }
}
