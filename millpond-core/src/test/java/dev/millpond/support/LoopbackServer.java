package dev.millpond.support;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A remote service. It has a thread for each connection, and all that its callers show is a socket read. */
public final class LoopbackServer implements AutoCloseable {
    private static final int ACCEPT_BACKLOG = 1_024;

    private final ServerSocket listener = new ServerSocket(0, ACCEPT_BACKLOG, InetAddress.getLoopbackAddress());
    private final Queue<Socket> opened = new ConcurrentLinkedQueue<>();
    private final Queue<Socket> idle = new ConcurrentLinkedQueue<>();
    private final Step beforeReply;

    public LoopbackServer(Step beforeReply) throws IOException {
        this.beforeReply = beforeReply;
        Caller.start(this::acceptUntilClosed);
    }

    /** Sends a request and reads the reply, on a connection that no other call is using. */
    public void call() throws IOException {
        Socket socket = idle.poll();
        if (socket == null) {
            socket = new Socket(listener.getInetAddress(), listener.getLocalPort());
            opened.add(socket);
        }
        socket.getOutputStream().write(1);
        if (socket.getInputStream().read() < 0) {
            throw new EOFException("The server hung up");
        }
        idle.add(socket);
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : opened) {
            socket.close();
        }
    }

    private Void acceptUntilClosed() throws IOException {
        while (!listener.isClosed()) {
            Socket socket = listener.accept();
            Caller.start(() -> serve(socket));
        }
        return null;
    }

    private Void serve(Socket socket) throws Exception {
        try (socket) {
            while (socket.getInputStream().read() >= 0) {
                beforeReply.run();
                socket.getOutputStream().write(1);
            }
        }
        return null;
    }
}
