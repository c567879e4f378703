# A pod to submit from: kubectl exec gateway -- spark-submit --master yarn ...
apiVersion: v1
kind: Pod
metadata: {name: gateway}
spec:
  serviceAccountName: gateway
  terminationGracePeriodSeconds: 1
  initContainers:
    - name: env
      image: localhost/kubeyarn:dev
      command: [kubeyarn, env, /etc/hadoop]
      volumeMounts: [{name: hadoop, mountPath: /etc/hadoop}]
  containers:
    - name: spark
      image: localhost/kubeyarn-spark:dev
      command: [sleep, infinity]
      env:
        - {name: HADOOP_CONF_DIR, value: /etc/hadoop}
        - {name: HADOOP_TOKEN_FILE_LOCATION, value: /etc/hadoop/private/token}
        - {name: HADOOP_USER_NAME, value: gateway}
        # In client mode executors dial the driver, and a pod's host name does not resolve.
        - {name: SPARK_LOCAL_HOSTNAME, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
      volumeMounts:
        - {name: hadoop, mountPath: /etc/hadoop}
        - {name: shared, mountPath: /shared}
  volumes:
    - {name: hadoop, emptyDir: {medium: Memory}}
    - {name: shared, persistentVolumeClaim: {claimName: shared}}
