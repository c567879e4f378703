# The KDC and a secure HDFS in one pod. They listen on loopback; relay.py lets other pods reach them.
set -e
mkdir /tmp/run
cp -L /files/* /tmp/run
cd /tmp/run
export KRB5_CONFIG=$PWD/krb5.conf KRB5_KDC_PROFILE=$PWD/kdc.conf PATH=/shared/opt/krb5/bin:$PATH
export JAVA_TOOL_OPTIONS="$JAVA_TOOL_OPTIONS -Djava.security.krb5.conf=$KRB5_CONFIG"
printf '[dbmodules]\n  db_module_dir = /shared/opt/krb5/lib/krb5/plugins/kdb\n' >>kdc.conf
/shared/opt/krb5/sbin/krb5kdc -n &
until kinit -c /dev/shm/probe -kt hdfs.keytab hdfs; do kill -0 $! || { cat kdc.log; exit 1; }; sleep 0.2; done
bash start-hdfs.sh /shared/opt/hadoop /shared/opt/kms first second &
until [ -e ready ]; do kill -0 $!; sleep 1; done
exec python3 relay.py "$POD_IP" "$@"
