import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.samza.Partition;
import org.apache.samza.config.Config;
import org.apache.samza.metrics.MetricsRegistry;
import org.apache.samza.system.*;
import org.apache.samza.system.SystemStreamMetadata.SystemStreamPartitionMetadata;

/**
 * A Samza system on the shared volume, in place of Kafka. A stream is a folder, a partition a file, and a message a line
 * with its key and value in base64.
 */
public class Files implements SystemFactory {
  static Path folder(Config config, String stream) {
    return Path.of(config.get("systems.files.folder"), stream);
  }

  static List<String> lines(Config config, SystemStreamPartition from) {
    try {
      String text = java.nio.file.Files.readString(folder(config, from.getStream()).resolve("" + from.getPartition().getPartitionId()));
      return List.of(text.substring(0, text.lastIndexOf('\n') + 1).lines().toArray(String[]::new));
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  static void append(Path file, String text) {
    try {
      java.nio.file.Files.createDirectories(file.getParent());
      java.nio.file.Files.writeString(file, text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  static String encoded(Object bytes) {
    return bytes == null ? "-" : Base64.getEncoder().encodeToString((byte[]) bytes);
  }

  static byte[] decoded(String text) {
    return text.equals("-") ? null : Base64.getDecoder().decode(text);
  }

  public SystemConsumer getConsumer(String system, Config config, MetricsRegistry metrics) {
    return new SystemConsumer() {
      final Map<SystemStreamPartition, Integer> next = new ConcurrentHashMap<>();

      public void start() {}
      public void stop() {}

      public void register(SystemStreamPartition partition, String offset) {
        System.out.println("reading " + partition.getStream() + " from " + offset);
        next.put(partition, offset == null ? 0 : Integer.parseInt(offset));
      }

      public Map<SystemStreamPartition, List<IncomingMessageEnvelope>> poll(Set<SystemStreamPartition> wanted, long timeout)
          throws InterruptedException {
        Map<SystemStreamPartition, List<IncomingMessageEnvelope>> found = new HashMap<>();
        for (SystemStreamPartition partition : wanted) {
          List<String> lines = lines(config, partition);
          for (int offset = next.get(partition); offset < lines.size(); next.put(partition, ++offset)) {
            String[] parts = lines.get(offset).split(" ");
            found.computeIfAbsent(partition, any -> new ArrayList<>()).add(
                new IncomingMessageEnvelope(partition, "" + offset, decoded(parts[0]), decoded(parts[1])));
          }
        }
        if (found.isEmpty() && timeout > 0) Thread.sleep(100);
        return found;
      }
    };
  }

  public SystemProducer getProducer(String system, Config config, MetricsRegistry metrics) {
    return new SystemProducer() {
      public void start() {}
      public void stop() {}
      public void register(String source) {}
      public void flush(String source) {}

      public void send(String source, OutgoingMessageEnvelope message) {
        Object partition = message.getPartitionKey() instanceof Integer ? message.getPartitionKey() : 0;
        append(folder(config, message.getSystemStream().getStream()).resolve("" + partition),
            encoded(message.getKey()) + " " + encoded(message.getMessage()) + "\n");
      }
    };
  }

  public SystemAdmin getAdmin(String system, Config config) {
    return new SystemAdmin() {
      public boolean createStream(StreamSpec spec) {
        for (int number = 0; number < spec.getPartitionCount(); number++) {
          append(folder(config, spec.getPhysicalName()).resolve("" + number), "");
        }
        return true;
      }

      public void validateStream(StreamSpec spec) {}

      public Integer offsetComparator(String first, String second) {
        return first == null || second == null ? null : Integer.parseInt(first) - Integer.parseInt(second);
      }

      public Map<SystemStreamPartition, String> getOffsetsAfter(Map<SystemStreamPartition, String> offsets) {
        Map<SystemStreamPartition, String> after = new HashMap<>();
        offsets.forEach((partition, offset) -> after.put(partition, "" + (Integer.parseInt(offset) + 1)));
        return after;
      }

      public Map<String, SystemStreamMetadata> getSystemStreamMetadata(Set<String> streams) {
        Map<String, SystemStreamMetadata> found = new HashMap<>();
        for (String stream : streams) {
          Map<Partition, SystemStreamPartitionMetadata> partitions = new HashMap<>();
          for (String name : Objects.requireNonNullElse(folder(config, stream).toFile().list(), new String[0])) {
            Partition partition = new Partition(Integer.parseInt(name));
            int size = lines(config, new SystemStreamPartition(system, stream, partition)).size();
            partitions.put(partition, new SystemStreamPartitionMetadata("0", size == 0 ? null : "" + (size - 1), "" + size));
          }
          found.put(stream, new SystemStreamMetadata(stream, partitions));
        }
        return found;
      }
    };
  }
}
