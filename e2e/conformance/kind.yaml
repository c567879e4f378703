apiVersion: v1
kind: Pod
metadata: {name: conformance}
spec:
  terminationGracePeriodSeconds: 1
  # It runs beside the operator, since the rules disturb the other worker.
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - topologyKey: kubernetes.io/hostname
          namespaces: [kubeyarn-system]
          labelSelector: {matchLabels: {app.kubernetes.io/component: operator}}
  containers:
    - name: suite
      image: localhost/kubeyarn:dev
      command: [sleep, infinity]
      workingDir: /tmp
      volumeMounts: [{name: shared, mountPath: /shared}]
  volumes: [{name: shared, persistentVolumeClaim: {claimName: shared}}]
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: conformance-owner}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: conformance-stranger}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: kubeyarn-conformance}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kubeyarn-token}
subjects:
  - {kind: ServiceAccount, name: conformance-owner, namespace: default}
  - {kind: ServiceAccount, name: conformance-stranger, namespace: default}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: conformance}
rules: [{apiGroups: [kubeyarn.io], resources: [yarnapplications], verbs: [create]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: conformance}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: conformance}
subjects:
  - {kind: ServiceAccount, name: conformance-owner, namespace: default}
  - {kind: ServiceAccount, name: conformance-stranger, namespace: default}
