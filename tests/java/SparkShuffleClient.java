import java.io.File;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.apache.spark.network.buffer.ManagedBuffer;
import org.apache.spark.network.sasl.SecretKeyHolder;
import org.apache.spark.network.shuffle.*;
import org.apache.spark.network.shuffle.protocol.ExecutorShuffleInfo;
import org.apache.spark.network.util.*;

/** Spark's own client of the shuffle service. Arguments: HOST PORT APPLICATION SECRET FOLDER, where FOLDER is an executor's. */
public class SparkShuffleClient {
  static String host, application, secret;
  static int port;

  static ExternalBlockStoreClient connect(String password, boolean isOldProtocol) {
    Map<String, String> settings = Map.of(
        "spark.shuffle.io.maxRetries", "0", "spark.shuffle.useOldFetchProtocol", String.valueOf(isOldProtocol));
    SecretKeyHolder keys = new SecretKeyHolder() {
      public String getSaslUser(String id) { return "sparkSaslUser"; }
      public String getSecretKey(String id) { return password; }
    };
    var client = new ExternalBlockStoreClient(
        new TransportConf("shuffle", new MapConfigProvider(settings)), keys, !password.isEmpty(), 30000);
    client.init(application);
    return client;
  }

  static void fetch(String label, BlockStoreClient client, DownloadFileManager files, String... blocks) throws Exception {
    CountDownLatch left = new CountDownLatch(blocks.length);
    client.fetchBlocks(host, port, "1", blocks, new BlockFetchingListener() {
      public void onBlockFetchSuccess(String block, ManagedBuffer data) {
        try {
          String text = new String(data.createInputStream().readAllBytes(), StandardCharsets.UTF_8);
          System.out.println(label + " " + block + "=" + (text.length() > 100 ? text.length() + " bytes" : text));
        } catch (Exception error) {
          error.printStackTrace();
        }
        left.countDown();
      }
      public void onBlockFetchFailure(String block, Throwable error) {
        System.out.println(label + " " + block + "=failed: " + error.getMessage().replace('\n', ' '));
        left.countDown();
      }
    }, files);
    left.await();
  }

  public static void main(String[] arguments) throws Exception {
    host = arguments[0];
    port = Integer.parseInt(arguments[1]);
    application = arguments[2];
    secret = arguments[3];
    var client = connect(secret, false);
    client.registerWithShuffleServer(host, port, "1", new ExecutorShuffleInfo(new String[] {arguments[4]}, 64, "sort"));
    fetch("plain", client, null, "shuffle_3_7_0", "shuffle_3_7_1", "shuffle_3_7_2", "shuffle_3_5000000000_0");
    fetch("batch", client, null, "shuffle_3_7_1_3");
    fetch("old", connect(secret, true), null, "shuffle_3_7_2");
    fetch("cached", client, null, "rdd_1_0");
    fetch("missing", client, null, "shuffle_3_7_3");
    fetch("to disk", client, new DownloadFileManager() {
      public DownloadFile createTempFile(TransportConf settings) {
        return new SimpleDownloadFile(new File(arguments[4], "temp_" + System.nanoTime()), settings);
      }
      public boolean registerTempFileToClean(DownloadFile file) { return true; }
    }, "shuffle_3_7_0", "shuffle_3_5000000000_0");
    var folders = new CompletableFuture<Map<String, String[]>>();
    client.getHostLocalDirs(host, port, new String[] {"1"}, folders);
    System.out.println("folder=" + folders.get().get("1")[0]);
    System.out.println("cause=" + client.diagnoseCorruption(host, port, "1", 3, 7, 0, 0, "ADLER32"));
    System.out.println("removed=" + client.removeBlocks(host, port, "1", new String[] {"rdd_1_0", "rdd_1_1"}).get());
    if (!secret.isEmpty()) {
      fetch("wrong", connect("guess", false), null, "shuffle_3_7_0");
      fetch("none", connect("", false), null, "shuffle_3_7_0");
    }
    System.exit(0);
  }
}
