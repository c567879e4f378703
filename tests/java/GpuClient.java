import java.util.List;
import org.apache.hadoop.yarn.api.records.*;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Submits a master that needs two GPUs, by YARN's name for them, to the queue that is given. */
public class GpuClient {
  static final String GPU = "yarn.io/gpu";

  public static void main(String[] arguments) throws Exception {
    YarnClient yarn = YarnClient.createYarnClient();
    yarn.init(new YarnConfiguration());
    yarn.start();
    var application = yarn.createApplication();
    Resource most = application.getNewApplicationResponse().getMaximumResourceCapability();
    System.out.println("maximum=" + most.getResourceValue(GPU));

    Resource size = Resource.newInstance(64, 1);
    size.setResourceValue(GPU, 2);
    var context = application.getApplicationSubmissionContext();
    context.setQueue(arguments[0]);
    context.setResource(size);
    context.setAMContainerSpec(ContainerLaunchContext.newInstance(null, null, List.of("sleep 600"), null, null, null));
    var attempt = ApplicationAttemptId.newInstance(yarn.submitApplication(context), 1);
    while (yarn.getApplicationAttemptReport(attempt).getYarnApplicationAttemptState()
        != YarnApplicationAttemptState.LAUNCHED) {
      Thread.sleep(100);
    }
    System.out.println("granted=" + yarn.getContainers(attempt).get(0).getAllocatedResource().getResourceValue(GPU));
    yarn.stop();
  }
}
