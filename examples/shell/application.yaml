# The same master, applied with kubectl instead of submitted over RPC.
apiVersion: kubeyarn.io/v1alpha1
kind: YarnApplication
metadata: {name: shell}
spec:
  protocol: Hadoop
  keepContainersAcrossAttempts: true
  master:
    resources: {memory: 128Mi, vcores: 1}
    command: [python3, /source/master.py, "2", "64", "echo hello from $CONTAINER_ID"]
  podTemplate:
    spec:
      containers: [{name: main, volumeMounts: [{name: source, mountPath: /source}]}]
      volumes: [{name: source, configMap: {name: shell}}]
