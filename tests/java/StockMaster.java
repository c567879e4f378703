import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.*;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.yarn.api.protocolrecords.*;
import org.apache.hadoop.yarn.api.records.*;
import org.apache.hadoop.yarn.client.api.*;
import org.apache.hadoop.yarn.client.api.async.NMClientAsync;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.security.client.ClientToAMTokenSecretManager;
import org.apache.hadoop.yarn.security.client.ClientToAMTokenIdentifier;
import org.apache.hadoop.yarn.util.ConverterUtils;

/**
 * A master made of Hadoop's own classes, which prints what they tell it. Its first attempt leaves a container running
 * and fails, so that the second one's register answer has every field.
 */
public class StockMaster extends NMClientAsync.AbstractCallbackHandler {
  static final YarnConfiguration CONF = new YarnConfiguration();
  final BlockingQueue<String> received = new LinkedBlockingQueue<>();

  static void say(String name, Object value) {
    System.out.println(name + "=" + value);
  }

  public static void main(String[] arguments) throws Exception {
    ApplicationAttemptId attempt = ContainerId.fromString(System.getenv("CONTAINER_ID")).getApplicationAttemptId();
    AMRMClient<AMRMClient.ContainerRequest> scheduler = AMRMClient.createAMRMClient();
    scheduler.init(CONF);
    scheduler.start();
    RegisterApplicationMasterResponse answer = scheduler.registerApplicationMaster("master.example", 1234, "");
    StockMaster master = new StockMaster();
    NMClientAsync nodes = NMClientAsync.createNMClientAsync(master);
    nodes.init(CONF);
    nodes.start();
    Container container = get(scheduler);
    ContainerLaunchContext launch = ContainerLaunchContext.newInstance(null, null, List.of("sleep", "600"), null, null, null);
    if (attempt.getAttemptId() == 1) {
      nodes.startContainerAsync(container, launch);
      master.received.take();
      say("left", describe(container));
      Runtime.getRuntime().halt(1);
    }
    show(answer, attempt);

    List<String> callbacks = new ArrayList<>();
    Container unused = get(scheduler);
    List<Runnable> steps = List.of(
        () -> nodes.getContainerStatusAsync(container.getId(), container.getNodeId()),
        () -> nodes.startContainerAsync(container, launch),
        () -> nodes.getContainerStatusAsync(container.getId(), container.getNodeId()),
        () -> nodes.stopContainerAsync(container.getId(), container.getNodeId()),
        () -> nodes.startContainerAsync(unused, withUnknownService()),
        () -> stopWithoutToken(nodes, scheduler, launch, master));
    for (Runnable step : steps) {
      step.run();
      callbacks.add(master.received.take());
    }
    say("callbacks", String.join("|", callbacks));
    scheduler.unregisterApplicationMaster(FinalApplicationStatus.SUCCEEDED, "all fields read", null);
    Runtime.getRuntime().halt(0);
  }

  static ContainerLaunchContext withUnknownService() {
    return ContainerLaunchContext.newInstance(null, null, List.of("true"), Map.of("other", ByteBuffer.allocate(1)), null, null);
  }

  /** The stop reaches the agent, which refuses it, since its token has been swapped for another node's. */
  static void stopWithoutToken(
      NMClientAsync nodes, AMRMClient<AMRMClient.ContainerRequest> scheduler, ContainerLaunchContext launch, StockMaster master) {
    try {
      Container first = get(scheduler), second = get(scheduler);
      nodes.startContainerAsync(first, launch);
      master.received.take();
      NMTokenCache.setNMToken(first.getNodeId().toString(), NMTokenCache.getNMToken(second.getNodeId().toString()));
      nodes.stopContainerAsync(first.getId(), first.getNodeId());
    } catch (Exception error) {
      throw new IllegalStateException(error);
    }
  }

  static Container get(AMRMClient<AMRMClient.ContainerRequest> scheduler) throws Exception {
    var request = new AMRMClient.ContainerRequest(Resource.newInstance(64, 1), null, null, Priority.newInstance(3));
    scheduler.addContainerRequest(request);
    while (true) {
      for (Container granted : scheduler.allocate(0.5f).getAllocatedContainers()) {
        scheduler.removeContainerRequest(request);
        return granted;
      }
      Thread.sleep(100);
    }
  }

  static String describe(Container container) {
    return container.getId() + " " + container.getNodeId() + " " + container.getResource() + " " + container.getPriority();
  }

  static void show(RegisterApplicationMasterResponse answer, ApplicationAttemptId attempt) throws Exception {
    say("maximum", answer.getMaximumResourceCapability());
    say("acls", new TreeMap<>(answer.getApplicationACLs()));
    say("queue", answer.getQueue());
    say("previous", answer.getContainersFromPreviousAttempts().stream().map(StockMaster::describe).toList());
    say("tokens", answer.getNMTokensFromPreviousAttempts().stream().map(each -> each.getNodeId() + " " + each.getToken().getKind()).toList());
    say("counted", answer.getSchedulerResourceTypes());
    say("types", answer.getResourceTypes().stream().map(each -> each.getName() + ":" + each.getDefaultUnit()).toList());
    say("profiles", new TreeMap<>(answer.getResourceProfiles()));

    Container previous = answer.getContainersFromPreviousAttempts().get(0);
    NMClient plain = NMClient.createNMClient();
    plain.init(CONF);
    plain.start();
    say("previous state", plain.getContainerStatus(previous.getId(), previous.getNodeId()).getState());

    // The key is right if it proves the token that a report gives to clients.
    YarnClient yarn = YarnClient.createYarnClient();
    yarn.init(CONF);
    yarn.start();
    Token<ClientToAMTokenIdentifier> token = ConverterUtils.convertFromYarn(
        yarn.getApplicationReport(attempt.getApplicationId()).getClientToAMToken(), new org.apache.hadoop.io.Text());
    ByteBuffer key = answer.getClientToAMTokenMasterKey();
    byte[] bytes = new byte[key.remaining()];
    key.get(bytes);
    byte[] expected = new ClientToAMTokenSecretManager(attempt, bytes).retrievePassword(token.decodeIdentifier());
    say("key proves token", Arrays.equals(expected, token.getPassword()));
    say("user", UserGroupInformation.getCurrentUser().getUserName());
  }

  void failed(String what, Throwable error) {
    received.add(what + ": " + error.getMessage().lines().findFirst().orElseThrow());
  }

  public void onContainerStarted(ContainerId id, Map<String, ByteBuffer> services) { received.add("started"); }
  public void onContainerStatusReceived(ContainerId id, ContainerStatus status) { received.add("status: " + status.getState()); }
  public void onContainerStopped(ContainerId id) { received.add("stopped"); }
  public void onStartContainerError(ContainerId id, Throwable error) { failed("start error", error); }
  public void onGetContainerStatusError(ContainerId id, Throwable error) { failed("status error", error); }
  public void onStopContainerError(ContainerId id, Throwable error) { failed("stop error", error); }

  @Deprecated public void onContainerResourceIncreased(ContainerId id, Resource size) { received.add("unexpected"); }
  @Deprecated public void onIncreaseContainerResourceError(ContainerId id, Throwable error) { received.add("unexpected"); }
  public void onContainerResourceUpdated(ContainerId id, Resource size) { received.add("unexpected"); }
  public void onUpdateContainerResourceError(ContainerId id, Throwable error) { received.add("unexpected"); }
}
