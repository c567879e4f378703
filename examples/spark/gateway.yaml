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
        # In client mode executors dial the driver, and a pod's host name does not resolve.
        - {name: SPARK_LOCAL_HOSTNAME, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
      volumeMounts:
        - {name: hadoop, mountPath: /etc/hadoop}
        - {name: shared, mountPath: /shared}
  volumes:
    - {name: hadoop, emptyDir: {medium: Memory}}
    - {name: shared, persistentVolumeClaim: {claimName: shared}}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: gateway}
---
# It may get a token...
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: kubeyarn-example-gateway}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kubeyarn-token}
subjects: [{kind: ServiceAccount, name: gateway, namespace: default}]
---
# ...and submit to queues that run in this namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: submitter}
rules: [{apiGroups: [kubeyarn.io], resources: [yarnapplications], verbs: [create]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: gateway}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: submitter}
subjects: [{kind: ServiceAccount, name: gateway, namespace: default}]
