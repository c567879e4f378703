# start-hdfs.sh JARS KMS-JARS NAMENODE...: a KMS, NameNodes of which the last is active, and a DataNode, all on loopback.
# It runs in the folder that has their configuration, and makes the file `ready` once /zone is an encryption zone.
set -e
mkdir -p pages/webapps/{hdfs,datanode,static} # The daemons want these, and their jars have none.
run() { "$JAVA_HOME/bin/java" -Xmx256m -cp "$PWD:$PWD/pages:$jars/*" "$@"; }
jars=$1 kms_jars=$2
shift 2
jars=$kms_jars run --add-opens=java.base/java.lang=ALL-UNNAMED \
  -Dkms.config.dir="$PWD" -Dkms.log.dir="$PWD" -Dlog4j.configuration="file:$PWD/log4j.properties" \
  org.apache.hadoop.crypto.key.kms.server.KMSWebServer &
namenode() { run "-Dnn=$1" org.apache.hadoop.hdfs.server.namenode.NameNode ${ha:+"-Ddfs.ha.namenode.id=$1"} "${@:2}"; }
[ $# = 1 ] || ha=1
namenode "$1" -format -nonInteractive
for name in "${@:2}"; do cp -r "$1" "$name"; done
for name; do namenode "$name" & done
run org.apache.hadoop.hdfs.server.datanode.DataNode &
export KRB5CCNAME=FILE:$PWD/tickets
kinit -kt hdfs.keytab hdfs
until [ -z "$ha" ] || run org.apache.hadoop.hdfs.tools.DFSHAAdmin -transitionToActive "${!#}"; do sleep 1; done
until run org.apache.hadoop.crypto.key.KeyShell create zone; do sleep 1; done
until run org.apache.hadoop.fs.FsShell -put -f log4j.properties /probe; do sleep 1; done
run org.apache.hadoop.fs.FsShell -mkdir /zone
run org.apache.hadoop.hdfs.tools.CryptoAdmin -createZone -keyName zone -path /zone
run org.apache.hadoop.fs.FsShell -chmod 1777 / /zone
touch ready
wait
