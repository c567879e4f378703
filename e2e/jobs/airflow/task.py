"""Does what SparkSubmitOperator does with its hook. Usage: task.py (client | rest) SCENARIO FOLDER

The job is followed and killed by Hadoop's clients, or by REST. It is killed once the file `kill` is in the folder.
"""

import os
import sys
import threading
import time
from pathlib import Path

from airflow.providers.apache.spark.hooks.spark_submit import SparkSubmitHook

del os.environ["PYTHONPATH"]  # It leads to Airflow, and spark-submit would pass it on to the job.
is_rest, scenario, folder = sys.argv[1] == "rest", sys.argv[2], Path(sys.argv[3])
hook = SparkSubmitHook(application_args=[scenario, str(folder)], yarn_track_via_rm_api=is_rest)


def kill_when_told():
    while not (folder / "kill").exists():
        time.sleep(0.2)
    hook.on_kill()


killer = threading.Thread(target=kill_when_told, daemon=True)
killer.start()
try:
    hook.submit(f"file://{folder}/job.py")
    if is_rest:
        hook._start_yarn_application_status_tracking(hook._yarn_application_id)
finally:
    if (folder / "kill").exists():
        killer.join()
