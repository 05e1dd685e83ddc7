package dev.millpond.examples;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;

/** Where the examples' servers listen: on this machine alone. */
public final class Loopback {
    private Loopback() {}

    /** Returns an address to bind, for which the system picks a free port. */
    public static InetSocketAddress anyPort() {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    }

    /** Returns a server that is bound but not started. A backlog of 0 is the system's default. */
    public static HttpServer httpServer(int backlog) throws IOException {
        // The JDK's server writes headers and body apart. With Nagle's algorithm on, the body waits about 40 ms for
        // the client's delayed ACK. The property is read once, when the first server is created.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        return HttpServer.create(anyPort(), backlog);
    }

    public static URI address(HttpServer server, String path) {
        InetSocketAddress bound = server.getAddress();
        String ip = bound.getAddress().getHostAddress();
        String host = bound.getAddress() instanceof Inet6Address ? "[" + ip + "]" : ip;
        return URI.create("http://" + host + ":" + bound.getPort() + path);
    }
}
