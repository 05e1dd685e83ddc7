package dev.millpond.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.h2.engine.SysProperties;
import org.h2.tools.Server;

/** An H2 database behind its TCP server. It has one row to lock, and {@code PAUSE(millis)} for a slow query. */
public final class Database implements AutoCloseable {
    public static final String UPDATE_THE_ROW = "UPDATE counter SET n = n + 1";

    private static final String LOOPBACK = "127.0.0.1";
    private static final String NAME = "mem:millpond;LOCK_TIMEOUT=60000";

    private final BlockingQueue<Connection> idle = new LinkedBlockingQueue<>();
    private final Connection owner;
    private final Server server;

    public Database(int connections) throws SQLException {
        // H2 reads this once, and without it listens on every interface.
        System.setProperty("h2.bindAddress", LOOPBACK);
        assertThat(SysProperties.BIND_ADDRESS).as("where H2 listens").isEqualTo(LOOPBACK);

        owner = DriverManager.getConnection("jdbc:h2:" + NAME);
        execute(owner, "CREATE TABLE counter (n INT) AS VALUES 0");
        execute(owner, "CREATE ALIAS PAUSE FOR 'java.lang.Thread.sleep(long)'");
        server = Server.createTcpServer("-tcpPort", "0", "-tcpDaemon").start();
        for (int i = 0; i < connections; i++) {
            idle.add(DriverManager.getConnection("jdbc:h2:tcp://" + LOOPBACK + ":" + server.getPort() + "/" + NAME));
        }
    }

    /** Borrows a connection, and runs the statement that many times over it. */
    public void run(String sql, int times) throws SQLException, InterruptedException {
        Connection connection = idle.take();
        try {
            for (int i = 0; i < times; i++) {
                execute(connection, sql);
            }
        } finally {
            idle.add(connection);
        }
    }

    public void lockTheRow() throws SQLException {
        owner.setAutoCommit(false);
        execute(owner, UPDATE_THE_ROW);
    }

    public void unlockTheRow() throws SQLException {
        owner.commit();
    }

    @Override
    public void close() throws SQLException {
        try (owner) {
            for (Connection connection : idle) {
                connection.close();
            }
        } finally {
            server.stop();
        }
    }

    private static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
