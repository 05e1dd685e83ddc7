package dev.millpond.examples.tenants;

import dev.millpond.Group;
import dev.millpond.Pool;
import java.util.concurrent.atomic.AtomicInteger;

/** One customer. All have the same rules, as nobody knows beforehand which one will misbehave. */
final class Tenant {
    static final int LIMIT = 2;
    static final int CAPACITY = 500;

    final Group group;

    /** Stands for whatever must outlive the tenant's last task, such as its database connection. */
    final AtomicInteger connectionCloses = new AtomicInteger();

    Tenant(Pool pool, String name) {
        group = pool.group(name)
                .limit(LIMIT)
                .capacity(CAPACITY)
                .resource(connectionCloses::incrementAndGet)
                .build();
    }
}
