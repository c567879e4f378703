# Two NameNodes, of which the second is active, and two DataNodes. They listen on loopback; relay.py lets pods reach them.
set -e
mkdir -p /tmp/pages/webapps/{hdfs,datanode,static} # The daemons want these, and their jars have none.
hadoop() { "$JAVA_HOME/bin/java" -Xmx256m -cp "/hdfs:/tmp/pages:/shared/opt/hadoop/*" "$@"; }
namenode() { hadoop "-Dnn=$1" -Ddn=9866 org.apache.hadoop.hdfs.server.namenode.NameNode "-Ddfs.ha.namenode.id=$1" "${@:2}"; }
namenode first -format -nonInteractive
cp -r /tmp/first /tmp/second
namenode first &
namenode second &
for port in 9865 9866; do hadoop "-Ddn=$port" org.apache.hadoop.hdfs.server.datanode.DataNode & done
until hadoop org.apache.hadoop.hdfs.tools.DFSHAAdmin -transitionToActive second; do sleep 1; done
until hadoop org.apache.hadoop.fs.FsShell -put -f /hdfs/start.sh /probe; do sleep 1; done
hadoop org.apache.hadoop.fs.FsShell -chmod 1777 /
exec python3 /hdfs/relay.py "$POD_IP" 8020 8021 9865 9866
