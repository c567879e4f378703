import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.*;
import org.apache.hadoop.security.Credentials;

/** Tokens RENEWER FILE [PATH...]: uploads a text to each path and prints its time, and then gets tokens as a job does. */
public class Tokens {
  public static void main(String[] arguments) throws Exception {
    Configuration configuration = new Configuration();
    FileSystem hdfs = FileSystem.get(configuration);
    for (int at = 2; at < arguments.length; at++) {
      Path path = new Path(arguments[at]);
      try (FSDataOutputStream file = hdfs.create(path)) {
        file.writeBytes(("the text of " + path + "\n").repeat(10000));
      }
      System.out.println(path + "=" + hdfs.getFileStatus(path).getModificationTime());
    }
    Credentials credentials = new Credentials();
    hdfs.addDelegationTokens(arguments[0], credentials);
    credentials.writeTokenStorageFile(new Path("file://" + arguments[1]), configuration);
  }
}
