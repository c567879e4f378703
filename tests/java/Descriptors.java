import java.nio.file.*;
import java.util.*;
import org.apache.hadoop.thirdparty.protobuf.DescriptorProtos.FileDescriptorSet;
import org.apache.hadoop.thirdparty.protobuf.Descriptors.FileDescriptor;

/** Writes the descriptors of the named generated classes, imports first, to a file. */
public class Descriptors {
  public static void main(String[] arguments) throws Exception {
    Set<FileDescriptor> files = new LinkedHashSet<>();
    for (String name : Arrays.copyOfRange(arguments, 1, arguments.length)) {
      add((FileDescriptor) Class.forName(name).getMethod("getDescriptor").invoke(null), files);
    }
    FileDescriptorSet.Builder set = FileDescriptorSet.newBuilder();
    files.forEach(file -> set.addFile(file.toProto()));
    Files.write(Path.of(arguments[0]), set.build().toByteArray());
  }

  static void add(FileDescriptor file, Set<FileDescriptor> files) {
    file.getDependencies().forEach(each -> add(each, files));
    files.add(file);
  }
}
