"""job.py FOLDER INPUT OUTPUT: counts words, waits until it is told to go on, and then counts them again into OUTPUT."""

import os
import shutil
import sys
import time
from pathlib import Path

from pyspark import SparkContext

folder, source, target = Path(sys.argv[1]), sys.argv[2], sys.argv[3]
spark = SparkContext()


def counts():
    return spark.textFile(source).flatMap(str.split).map(lambda word: (word, 1)).reduceByKey(lambda a, b: a + b)


first = dict(counts().collect())
shutil.copyfile(os.environ["HADOOP_TOKEN_FILE_LOCATION"], folder / "tokens")
while not (folder / "go").exists():
    time.sleep(0.5)
assert dict(counts().collect()) == first
counts().map(lambda pair: f"{pair[0]} {pair[1]}").saveAsTextFile(target)
