kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
nodes:
  - role: control-plane
  - {role: worker, extraMounts: [{hostPath: "@SHARED@", containerPath: /shared}]}
  - {role: worker, extraMounts: [{hostPath: "@SHARED@", containerPath: /shared}]}
