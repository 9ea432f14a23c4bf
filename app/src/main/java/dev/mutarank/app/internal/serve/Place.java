package dev.mutarank.app.internal.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.stream.Collectors;

/** Where a process runs: its host, state folder and port. No two that run at once have the same. */
final class Place {
  private Place() {}

  /**
   * A name that follows from the place alone, and so outlasts the loss of the state folder. It asks
   * no name server. Port 0 tells no place from another.
   */
  static String name(Path folder, int port) {
    String host = hostName();
    return (host.isEmpty() || port == 0
            ? UUID.randomUUID()
            : UUID.nameUUIDFromBytes(
                String.join(
                        "\n",
                        host,
                        addresses(),
                        folder.toAbsolutePath().normalize().toString(),
                        String.valueOf(port))
                    .getBytes(UTF_8)))
        .toString();
  }

  private static String hostName() {
    try {
      return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
    } catch (IOException e) {
      return System.getenv().getOrDefault("COMPUTERNAME", "");
    }
  }

  /** Machines that were cloned from one image may share a name. */
  private static String addresses() {
    try {
      return NetworkInterface.networkInterfaces()
          .flatMap(NetworkInterface::inetAddresses)
          .map(InetAddress::getHostAddress)
          .sorted()
          .collect(Collectors.joining(" "));
    } catch (SocketException e) {
      return UUID.randomUUID().toString();
    }
  }
}
