import java.io.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.token.Token;

/** Reads a token file, adds a token and a secret with lengths of two and three bytes, and writes it back. */
public class TokenFile {
  public static void main(String[] arguments) throws Exception {
    Credentials credentials = Credentials.readTokenStorageFile(new File(arguments[0]), new Configuration(false));
    credentials.addToken(new Text("theirs"), new Token<>(new byte[200], new byte[] {1}, new Text("KIND"), new Text("\u00e9:1")));
    credentials.addSecretKey(new Text("their secret"), new byte[70000]);
    try (DataOutputStream out = new DataOutputStream(new FileOutputStream(arguments[0]))) {
      credentials.writeTokenStorageToStream(out);
    }
  }
}
