"""Hive on Tez, through HiveServer2 and JDBC. The metastore is inside that server, and the tables are on HDFS."""

import random
from collections import Counter

import pytest

from tests.harness.kind import estate
from tests.harness.kind.kubectl import containers, items, status

pytestmark = [pytest.mark.long, pytest.mark.usefixtures("hdfs")]

HIVE = "/shared/opt/hive"
SITE = {
    "javax.jdo.option.ConnectionURL": "jdbc:derby:memory:metastore;create=true",
    "datanucleus.schema.autoCreateAll": "true",
    "hive.metastore.schema.verification": "false",
    "hive.server2.thrift.bind.host": "127.0.0.1",
    "hive.server2.webui.port": "0",
    "hive.notification.event.poll.interval": "0",
    "hive.scheduled.queries.executor.enabled": "false",
    "hive.execution.engine": "tez",
    # Hive's tasks expect this among Hadoop's jars, and Hadoop 3.4.3 no longer has it.
    "hive.aux.jars.path": f"file://{HIVE}/commons-collections-3.2.2.jar",
    "hive.tez.container.size": "512",
    "hive.tez.java.opts": "-Xmx320m",
    # Tables this small would be joined in one task, with no shuffle.
    "hive.auto.convert.join": "false",
    "mapreduce.job.reduces": "2",
}
TABLE = "CREATE EXTERNAL TABLE {} ({}) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '{}'"
JOIN = "SELECT region, {} FROM orders JOIN customers ON orders.customer = customers.id GROUP BY region"


def test_hive_joins_and_groups_twice_in_one_tez_session_of_the_user_who_connects(shell, temporary):
    estate.install("tez", "hive")
    temporary(estate.ANALYSTS)
    chance, folder = random.Random(0), shell.folder
    regions = {number: chance.choice(["east", "north", "west"]) for number in range(100)}
    orders = [(chance.randrange(120), chance.randrange(1000)) for _ in range(5000)]
    for name, rows in (("customers", regions.items()), ("orders", orders)):
        shell.run(f"dfs -put - {folder}/{name}/rows", stdin="".join(f"{left},{right}\n" for left, right in rows))
    shell.run("dfs -mkdir -p /user /tmp; dfs -chmod -R 777 /user /tmp /shared")
    shell.put("hive/hive-site.xml", estate.xml(SITE))
    path = f"{folder}/hive:$HADOOP_CONF_DIR:{estate.HADOOP}/*:{estate.TEZ}/*:{HIVE}/*"
    # Hive takes the variable HADOOP_USER_NAME for a user to act for, so the server gets its own name in another way.
    java = f"cd {folder}; unset HADOOP_USER_NAME; exec $JAVA_HOME/bin/java -DHADOOP_USER_NAME=gateway"
    java += f' {estate.QUICK} -cp "{path}"'
    shell.serve(f"{java} -Xmx768m org.apache.hive.service.server.HiveServer2", 10000)

    statements = [
        TABLE.format("customers", "id INT, region STRING", f"{folder}/customers"),
        TABLE.format("orders", "customer INT, amount INT", f"{folder}/orders"),
        JOIN.format("SUM(amount)"),
        JOIN.format("COUNT(*)"),
    ]
    printed = shell.run(f"{java} Queries jdbc:hive2://127.0.0.1:10000 analyst", stdin=";".join(statements)).stdout
    expected = Counter()
    for customer, amount in orders:
        if customer in regions:
            expected.update({f"row 2 {regions[customer]}": amount, f"row 3 {regions[customer]}": 1})
    rows = [line for line in printed.splitlines() if line.startswith("row ")]
    assert sorted(rows) == sorted(f"{start} {figure}" for start, figure in expected.items())

    [session] = items("yapp")
    name = session["metadata"]["name"]
    status(f"yapp/{name}", applicationType="TEZ", user="analyst", attempt=1, finalStatus="SUCCEEDED")
    assert len(containers(name, startTime=bool)) > 1
