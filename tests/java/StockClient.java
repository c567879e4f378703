import java.util.*;
import org.apache.hadoop.yarn.api.records.*;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Reads everything about one running application and its queue with Hadoop's own client, and then kills it. */
public class StockClient {
  static void say(String name, Object... values) {
    System.out.println(name + "=" + String.join(" ", Arrays.stream(values).map(String::valueOf).toList()));
  }

  public static void main(String[] arguments) throws Exception {
    YarnClient yarn = YarnClient.createYarnClient();
    yarn.init(new YarnConfiguration());
    yarn.start();
    ApplicationId id = ApplicationId.fromString(arguments[0]);
    ApplicationReport report = yarn.getApplicationReport(id);
    say("application", report.getName(), report.getUser(), report.getApplicationType(), report.getApplicationTags(),
        report.getYarnApplicationState(), report.getFinalApplicationStatus(), report.getPriority(), report.isUnmanagedApp());
    say("master", report.getHost(), report.getRpcPort(), report.getTrackingUrl(), report.getOriginalTrackingUrl());
    say("rest", report.getLogAggregationStatus(), report.getAppNodeLabelExpression(), report.getAmNodeLabelExpression(),
        report.getApplicationTimeouts().get(ApplicationTimeoutType.LIFETIME).getExpiryTime());
    ApplicationResourceUsageReport usage = report.getApplicationResourceUsageReport();
    say("usage", usage.getNumUsedContainers(), usage.getUsedResources(), new TreeSet<>(usage.getResourceSecondsMap().keySet()));
    ApplicationAttemptReport attempt = yarn.getApplicationAttempts(id).get(0);
    say("attempt", attempt.getYarnApplicationAttemptState(), attempt.getAMContainerId().getContainerId() & 0xFFFF);
    ContainerReport container = yarn.getContainerReport(attempt.getAMContainerId());
    say("container", container.getContainerState(), container.getAllocatedResource(), container.getAssignedNode().getPort(),
        container.getExecutionType(), yarn.getContainers(attempt.getApplicationAttemptId()).size());
    NodeReport node = yarn.getNodeReports(NodeState.RUNNING).get(0);
    say("node", node.getRackName(), node.getCapability(), node.getUsed(), node.getNumContainers(),
        yarn.getYarnClusterMetrics().getNumActiveNodeManagers(), yarn.getNodeReports(NodeState.LOST).size());
    QueueInfo queue = yarn.getQueueInfo(report.getQueue());
    say("queue", queue.getQueuePath(), queue.getQueueState(), queue.getMaximumCapacity(), queue.getApplications().size(),
        queue.getQueueStatistics().getAllocatedMemoryMB(), yarn.getQueueInfo("nowhere"));
    say("queues", yarn.getAllQueues().stream().anyMatch(each -> each.getQueueName().equals(report.getQueue())));
    say("rights", yarn.getQueueAclsInfo().stream().filter(each -> each.getQueueName().equals(report.getQueue())).findAny().get().getUserAcls());
    try {
      yarn.createReservation();
    } catch (Exception error) {
      say("missing", error.getMessage());
    }
    yarn.killApplication(id);
    say("killed", yarn.getApplicationReport(id).getYarnApplicationState());
  }
}
