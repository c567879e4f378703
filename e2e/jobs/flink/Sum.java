import java.nio.file.*;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;

/** Adds up the numbers below COUNT in keyed state, and appends each running sum to FILE. */
public class Sum {
  public static void main(String[] arguments) throws Exception {
    String file = arguments[0];
    var numbers = new DataGeneratorSource<>(
        (Long number) -> number, Long.parseLong(arguments[1]), RateLimiterStrategy.perCheckpoint(10), Types.LONG);
    var environment = StreamExecutionEnvironment.getExecutionEnvironment();
    environment.enableCheckpointing(500);
    environment.fromSource(numbers, WatermarkStrategy.noWatermarks(), "numbers")
        .keyBy(number -> 0)
        .reduce(Long::sum)
        .map(sum -> "" + Files.writeString(Path.of(file), sum + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND))
        .sinkTo(new DiscardingSink<>());
    environment.execute("sum");
  }
}
