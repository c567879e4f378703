import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.StringJoiner;

/** Runs the statements on its standard input in one JDBC session, and prints each row after its statement's number. */
public class Queries {
  public static void main(String[] arguments) throws Exception {
    String[] statements = new String(System.in.readAllBytes()).strip().split(";");
    try (Connection connection = DriverManager.getConnection(arguments[0], arguments[1], "");
        Statement statement = connection.createStatement()) {
      for (int number = 0; number < statements.length; number++) {
        if (!statement.execute(statements[number])) {
          continue;
        }
        for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
          StringJoiner row = new StringJoiner(" ", "row " + number + " ", "");
          for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
            row.add(rows.getString(column));
          }
          System.out.println(row);
        }
      }
    }
  }
}
