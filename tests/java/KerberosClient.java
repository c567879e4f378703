import java.security.PrivilegedExceptionAction;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.yarn.api.records.*;
import org.apache.hadoop.yarn.client.ClientRMProxy;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.util.ConverterUtils;

/** As Oozie does, it logs in with its ticket, acts for Alice, gets her a delegation token, and submits with that. */
public class KerberosClient {
  interface Work<T> {
    T with(YarnClient yarn) throws Exception;
  }

  static YarnConfiguration configuration = new YarnConfiguration();

  static <T> T as(UserGroupInformation user, Work<T> work) throws Exception {
    return user.doAs((PrivilegedExceptionAction<T>) () -> {
      try (YarnClient yarn = YarnClient.createYarnClient()) {
        yarn.init(configuration);
        yarn.start();
        return work.with(yarn);
      }
    });
  }

  /** Its name and its variable make both the call and the answer larger than one packet. */
  static String submit(YarnClient yarn, String queue) throws Exception {
    ApplicationSubmissionContext context = yarn.createApplication().getApplicationSubmissionContext();
    context.setQueue(queue);
    context.setUnmanagedAM(true);
    var variables = java.util.Map.of("LARGE", "x".repeat(300_000));
    context.setAMContainerSpec(ContainerLaunchContext.newInstance(null, variables, null, null, null, null));
    ApplicationId id = yarn.submitApplication(context);
    yarn.killApplication(id, "y".repeat(70_000));
    ApplicationReport report = yarn.getApplicationReport(id);
    return report.getUser() + " " + report.getDiagnostics().length();
  }

  public static void main(String[] arguments) throws Exception {
    UserGroupInformation.setConfiguration(configuration);
    UserGroupInformation oozie = UserGroupInformation.getLoginUser();
    UserGroupInformation alice = UserGroupInformation.createProxyUser("alice", oozie);
    System.out.println("by ticket=" + as(alice, yarn -> submit(yarn, arguments[0])));
    Token<?> token = ConverterUtils.convertFromYarn(
        as(alice, yarn -> yarn.getRMDelegationToken(new Text("oozie"))),
        ClientRMProxy.getRMDelegationTokenService(configuration));
    System.out.println("renewed=" + (token.renew(configuration) > System.currentTimeMillis()));
    UserGroupInformation job = UserGroupInformation.createRemoteUser("job");
    job.addToken(token);
    System.out.println("by token=" + as(job, yarn -> submit(yarn, arguments[0])));
    token.cancel(configuration);
    try {
      as(job, YarnClient::getYarnClusterMetrics);
    } catch (Exception error) {
      System.out.println("cancelled=" + error.getMessage().contains("was cancelled"));
    }
  }
}
