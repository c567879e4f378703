import java.util.Map;
import org.apache.hadoop.yarn.api.records.*;
import org.apache.hadoop.yarn.api.records.timeline.TimelineDomain;
import org.apache.hadoop.yarn.api.records.timelineservice.*;
import org.apache.hadoop.yarn.client.api.*;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** A master that writes to both versions of the timeline service. With "read", it is a client of both. */
public class TimelineMaster {
  static YarnConfiguration version(String number) {
    var conf = new YarnConfiguration();
    conf.set("yarn.timeline-service.enabled", "true");
    conf.set("yarn.timeline-service.version", number);
    conf.set("yarn.timeline-service.client.max-retries", "1");
    return conf;
  }

  static <T extends org.apache.hadoop.service.Service> T started(T service, String number) {
    service.init(version(number));
    service.start();
    return service;
  }

  static void write() throws Exception {
    var id = ContainerId.fromString(System.getenv("CONTAINER_ID")).getApplicationAttemptId().getApplicationId();
    var first = new org.apache.hadoop.yarn.api.records.timeline.TimelineEntity();
    first.setEntityType("DAG");
    first.setEntityId("one");
    first.setDomainId("shared");
    first.addPrimaryFilter("user", "alice");
    first.addOtherInfo("plan", Map.of("vertices", 2));
    first.addRelatedEntity("VERTEX", "v");
    var began = new org.apache.hadoop.yarn.api.records.timeline.TimelineEvent();
    began.setEventType("STARTED");
    began.setTimestamp(5);
    began.addEventInfo("k", "v");
    first.addEvent(began);
    if (!started(TimelineClient.createTimelineClient(), "1.0").putEntities(first).getErrors().isEmpty()) System.exit(3);

    var master = started(AMRMClient.createAMRMClient(), "2.0");
    master.registerApplicationMaster("", 0, "");
    var collector = started(TimelineV2Client.createTimelineClient(id), "2.0");
    collector.setTimelineCollectorInfo(master.allocate(0).getCollectorInfo());
    var second = new TimelineEntity();
    second.setType("JOB");
    second.setId("two");
    second.setCreatedTime(5L);
    second.setIdPrefix(8);
    second.addInfo("k", 1);
    second.addConfig("c", "d");
    second.addRelatesToEntity("TASK", "t");
    second.addIsRelatedToEntity("FLOW", "f");
    var metric = new TimelineMetric();
    metric.setId("rows");
    metric.setRealtimeAggregationOp(TimelineMetricOperation.SUM);
    metric.addValue(6, 7);
    second.addMetric(metric);
    var ended = new TimelineEvent();
    ended.setId("ENDED");
    ended.setTimestamp(9);
    second.addEvent(ended);
    collector.putEntities(second);
    master.unregisterApplicationMaster(FinalApplicationStatus.SUCCEEDED, "all written", "");
  }

  static void read(ApplicationId id, String reader) throws Exception {
    var domain = new TimelineDomain();
    domain.setId("shared");
    domain.setReaders(reader);
    started(TimelineClient.createTimelineClient(), "1.0").putDomain(domain);
    var attempt = ApplicationAttemptId.newInstance(id, 1);
    var histories = Map.of("1", started(AHSClient.createAHSClient(), "1.0"), "2", started(AHSClient.createAHSv2Client(), "2.0"));
    for (var number : histories.keySet()) {
      var history = histories.get(number);
      var report = history.getApplicationReport(id);
      var container = started(YarnClient.createYarnClient(), number + ".0").getContainers(attempt).get(0);
      System.out.printf("%s=%s %s %s %s %s %s%n", number, report.getName(), report.getFinalApplicationStatus(),
          report.getDiagnostics(), history.getApplicationAttempts(id).get(0).getAMContainerId().getContainerId() & 0xff,
          container.getContainerState(), history.getContainerReport(container.getContainerId()).getAllocatedResource().getMemorySize());
    }
  }

  public static void main(String[] arguments) throws Exception {
    if (arguments[0].equals("read")) read(ApplicationId.fromString(arguments[1]), arguments[2]);
    else write();
    System.exit(0);
  }
}
