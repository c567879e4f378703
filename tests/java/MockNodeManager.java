import java.io.*;
import java.util.*;
import org.apache.hadoop.yarn.api.records.*;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.api.*;
import org.apache.hadoop.yarn.server.api.protocolrecords.*;
import org.apache.hadoop.yarn.server.api.records.*;
import org.apache.hadoop.yarn.server.resourcemanager.*;
import org.apache.hadoop.yarn.server.utils.BuilderUtils;

/** Has Hadoop's MockNM make the call that each line of input names, and prints a line about each answer. */
public class MockNodeManager {
  /** MockNM calls a ResourceManager in its own process, so this one passes the calls on over RPC. */
  static class Remote extends ResourceTrackerService {
    final ResourceTracker far;
    NodeHeartbeatResponse last;

    Remote(ResourceTracker far) {
      super(null, null, null, null, null);
      this.far = far;
    }

    @Override
    public RegisterNodeManagerResponse registerNodeManager(RegisterNodeManagerRequest request)
        throws YarnException, IOException {
      return far.registerNodeManager(request);
    }

    @Override
    public NodeHeartbeatResponse nodeHeartbeat(NodeHeartbeatRequest request) throws YarnException, IOException {
      return last = far.nodeHeartbeat(request);
    }

    @Override
    public UnRegisterNodeManagerResponse unRegisterNodeManager(UnRegisterNodeManagerRequest request)
        throws YarnException, IOException {
      return far.unRegisterNodeManager(request);
    }
  }

  public static void main(String[] arguments) throws Exception {
    YarnConfiguration configuration = new YarnConfiguration();
    configuration.set(YarnConfiguration.RM_RESOURCE_TRACKER_ADDRESS, arguments[0]);
    configuration.setLong(YarnConfiguration.RESOURCEMANAGER_CONNECT_RETRY_INTERVAL_MS, 200);
    Remote remote = new Remote(ServerRMProxy.createRMProxy(configuration, ResourceTracker.class));
    Set<NodeLabel> labels = Set.of(NodeLabel.newInstance("old"));
    MockNM node = new MockNM("localhost:8041", Resource.newInstance(2048, 8), remote, "3.5.0", labels);
    node.setHttpPort(1);
    for (Scanner input = new Scanner(System.in); input.hasNextLine(); ) {
      remote.last = null;
      String[] words = input.nextLine().split(" ");
      RegisterNodeManagerResponse registered = call(node, words);
      Map<String, Object> facts = new TreeMap<>(Map.of("memory", node.getMemory()));
      if (registered != null) {
        facts.put("action", registered.getNodeAction());
        facts.put("labelsAccepted", registered.getAreNodeLabelsAcceptedByRM());
      } else if (remote.last != null) {
        describe(remote.last, facts);
      }
      System.out.println("answer " + facts.entrySet().stream().map(Object::toString).reduce((a, b) -> a + "|" + b).get());
    }
  }

  static RegisterNodeManagerResponse call(MockNM node, String[] words) throws Exception {
    ContainerId id = words.length > 1 && words[1].startsWith("container") ? ContainerId.fromString(words[1]) : null;
    ApplicationId application = id == null ? null : id.getApplicationAttemptId().getApplicationId();
    Resource size = words.length > 2 ? Resource.newInstance(Integer.parseInt(words[2]), 1) : null;
    switch (words[0]) {
      case "register" -> { return node.registerNode(); }
      case "register_with_application" -> { return node.registerNode(List.of(ApplicationId.fromString(words[1]))); }
      case "register_with_container" -> {
        NMContainerStatus status = NMContainerStatus.newInstance(
            id, 0, ContainerState.RUNNING, size, "", 0, Priority.newInstance(0), 0);
        return node.registerNode(List.of(status), List.of(application));
      }
      case "heartbeat" -> node.nodeHeartbeat(true);
      case "sick" -> node.nodeHeartbeat(false);
      case "with_id" -> node.nodeHeartbeat(Map.of(), true, Integer.parseInt(words[1]));
      case "set_id" -> node.setResponseId(Integer.parseInt(words[1]));
      case "opportunistic" -> node.nodeHeartbeat(OpportunisticContainersStatus.newInstance(), true);
      case "running" -> node.containerStatus(BuilderUtils.newContainerStatus(id, ContainerState.RUNNING, "", 0, size));
      case "complete" -> node.nodeHeartbeat(id.getApplicationAttemptId(), id.getContainerId(), ContainerState.COMPLETE);
      case "increased" -> node.containerIncreaseStatus(Container.newInstance(id, node.getNodeId(), "", size, null, null));
      case "collector" -> node.addRegisteringCollector(application, AppCollectorData.newInstance(application, "here:1"));
      case "unregister" -> node.unRegisterNode();
      default -> throw new IllegalArgumentException(words[0]);
    }
    return null;
  }

  static void describe(NodeHeartbeatResponse answer, Map<String, Object> facts) {
    facts.put("action", answer.getNodeAction());
    facts.put("id", answer.getResponseId());
    facts.put("cleanup", answer.getContainersToCleanup());
    facts.put("remove", answer.getContainersToBeRemovedFromNM());
    facts.put("applications", answer.getApplicationsToCleanup());
    facts.put("signals", answer.getContainersToSignalList().stream().map(each -> each.getCommand()).toList());
    facts.put("updates", answer.getContainersToUpdate().stream().map(each -> each.getResource().getMemorySize()).toList());
    Map<ApplicationId, AppCollectorData> collectors = Objects.requireNonNullElse(answer.getAppCollectors(), Map.of());
    facts.put("collectors", collectors.values().stream().map(each -> each.getCollectorAddr()).toList());
  }
}
