package dev.xshred.stack;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** Free ports on the loopback address. */
final class Ports {
    // A literal address, so that nothing depends on how a name resolves.
    static final String HOST = "127.0.0.1";

    // Below the range for outgoing connections, one of which could take a server's port while the server is down.
    private static final int FIRST = 12_000;
    private static final int END = 32_000;
    private static final Set<Integer> GIVEN = ConcurrentHashMap.newKeySet();

    private Ports() {}

    static int free() {
        for (int attempt = 0; attempt < 100; attempt++) {
            int port = ThreadLocalRandom.current().nextInt(FIRST, END);
            if (GIVEN.add(port) && canBind(port)) {
                return port;
            }
        }
        throw new StackException("found no free port on " + HOST + " between " + FIRST + " and " + END + ".");
    }

    @SuppressWarnings("AddressSelection")
    private static boolean canBind(int port) {
        try (var socket = new ServerSocket(port, 1, InetAddress.getByName(HOST))) {
            return socket.isBound();
        } catch (IOException taken) {
            return false;
        }
    }
}
