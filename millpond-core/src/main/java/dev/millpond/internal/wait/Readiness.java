package dev.millpond.internal.wait;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;

/** A channel's being ready for one operation. No wait uses that up, so each pool's {@link Poller} looks for itself. */
public record Readiness(SelectableChannel channel, int operation) implements Target {
    static final Object READY = new Object();

    public Readiness {
        if ((channel.validOps() & operation) == 0) {
            throw new IllegalArgumentException(
                    "A " + channel.getClass().getSimpleName() + " never becomes ready for that operation");
        }
        requireNonBlocking(channel);
    }

    @Override
    public void check() {
        requireNonBlocking(channel);
        if (operation != SelectionKey.OP_CONNECT
                && channel instanceof SocketChannel socket
                && socket.isOpen()
                && socket.isConnectionPending()) {
            throw new IllegalStateException(
                    "The channel is still connecting; wait for OP_CONNECT and call finishConnect() first");
        }
    }

    /** A selector does not report that a connected channel is ready to connect, and instead returns at once with nothing. */
    static boolean isConnected(SelectableChannel channel) {
        return channel instanceof SocketChannel socket && socket.isOpen() && socket.isConnected();
    }

    private static void requireNonBlocking(SelectableChannel channel) {
        if (channel.isOpen() && channel.isBlocking()) {
            throw new IllegalArgumentException(
                    "channel must not be blocking; call configureBlocking(false) on " + channel);
        }
    }

    @Override
    public void add(Waiter waiter, boolean once) {
        try {
            if (operation == SelectionKey.OP_CONNECT && isConnected(channel)) {
                waiter.deliver(READY);
            } else if (once) {
                test(waiter);
            } else {
                Poller.of(waiter.engine()).add(this, waiter);
            }
        } catch (ClosedChannelException closed) {
            waiter.deliver(Waiter.CLOSED);
        } catch (IOException noSelector) {
            throw new UncheckedIOException("Could not open a selector to wait for " + channel, noSelector);
        }
    }

    private void test(Waiter waiter) throws IOException {
        boolean ready;
        try (Selector selector = channel.provider().openSelector()) {
            channel.register(selector, operation);
            ready = selector.selectNow() > 0;
        }
        if (ready) {
            waiter.deliver(READY);
        }
    }

    @Override
    public void remove(Waiter waiter) {
        Poller.of(waiter.engine()).remove(this, waiter);
    }
}
