import org.apache.samza.context.Context;
import org.apache.samza.storage.kv.KeyValueStore;
import org.apache.samza.system.*;
import org.apache.samza.task.*;

/** Counts words in its local store, and sends out each new count. The word END ends a task. */
public class Count implements StreamTask, InitableTask {
  KeyValueStore<String, Integer> counts;

  @SuppressWarnings("unchecked")
  public void init(Context context) {
    counts = (KeyValueStore<String, Integer>) context.getTaskContext().getStore("counts");
  }

  public void process(IncomingMessageEnvelope message, MessageCollector collector, TaskCoordinator coordinator) {
    String word = (String) message.getMessage();
    if (word.equals("END")) {
      coordinator.shutdown(TaskCoordinator.RequestScope.CURRENT_TASK);
      return;
    }
    Integer before = counts.get(word);
    counts.put(word, before == null ? 1 : before + 1);
    collector.send(new OutgoingMessageEnvelope(new SystemStream("files", "out"), word + "=" + counts.get(word)));
    coordinator.commit(TaskCoordinator.RequestScope.CURRENT_TASK);
  }
}
