package dev.mutarank.engine.archive;

import dev.mutarank.engine.files.AtomicFile;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.time.LocalDateTime;
import java.util.HexFormat;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Writes a bundle's zip file: its parts, then a manifest with the format and each part's checksum.
 */
public final class ArchiveWriter {
  /** A fixed time makes equal bundles equal byte for byte. */
  private static final LocalDateTime TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

  private final ZipOutputStream zip;
  private final SortedMap<String, String> checksums = new TreeMap<>();

  /** Adds a bundle's parts. */
  @FunctionalInterface
  public interface Parts {
    void addTo(ArchiveWriter archive) throws IOException;
  }

  private ArchiveWriter(ZipOutputStream zip) {
    this.zip = zip;
  }

  /** Writes the file atomically. */
  public static void write(Path file, Parts parts) {
    AtomicFile.write(
        file,
        out -> {
          ArchiveWriter archive = new ArchiveWriter(new ZipOutputStream(out));
          parts.addTo(archive);
          archive.addJson(
              ArchiveManifest.NAME,
              new ArchiveManifest(ArchiveManifest.FORMAT, new TreeMap<>(archive.checksums)));
          archive.zip.finish();
        });
  }

  public void add(String name, AtomicFile.Content content) throws IOException {
    // Weights hardly compress, and trying is slow.
    zip.setLevel(name.endsWith(".safetensors") ? Deflater.NO_COMPRESSION : Deflater.BEST_SPEED);
    ZipEntry entry = new ZipEntry(name);
    entry.setTimeLocal(TIME);
    zip.putNextEntry(entry);
    MessageDigest digest = ArchiveManifest.newDigest();
    OutputStream out = new BufferedOutputStream(new DigestOutputStream(zip, digest), 1 << 16);
    content.writeTo(out);
    out.flush();
    zip.closeEntry();
    checksums.put(name, HexFormat.of().formatHex(digest.digest()));
  }

  public void addJson(String name, Object value) throws IOException {
    add(name, out -> out.write(Json.bytes(value)));
  }
}
