# The operator reaches the API server through this pod, so it is pinned to the worker that no fault disturbs.
apiVersion: v1
kind: Pod
metadata: {name: soak, labels: {kubeyarn.io/e2e: soak}}
spec:
  nodeName: kubeyarn-worker
  serviceAccountName: soak
  terminationGracePeriodSeconds: 1
  containers:
    - name: proxy
      image: localhost/kubeyarn:dev
      workingDir: /shared/soak/source
      command: [python3, -m, e2e.soak.outpost, proxy, /shared/soak]
      env: [{name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}]
      readinessProbe: {tcpSocket: {port: 8001}, periodSeconds: 1, timeoutSeconds: 10}
      resources: {requests: {cpu: 200m}}
      volumeMounts: [{name: shared, mountPath: /shared}]
    - name: clients
      image: localhost/kubeyarn:dev
      workingDir: /shared/soak/source
      command: [sh, -ec, 'given=$(kubeyarn env /tmp/conf); eval "$given"; exec python3 -m e2e.soak.outpost clients /shared/soak']
      resources: {requests: {cpu: 100m}}
      volumeMounts: [{name: shared, mountPath: /shared}]
  volumes: [{name: shared, persistentVolumeClaim: {claimName: shared}}]
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: soak}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: kubeyarn-soak}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kubeyarn-token}
subjects: [{kind: ServiceAccount, name: soak, namespace: default}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: soak}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kubeyarn-edit}
subjects: [{kind: ServiceAccount, name: soak, namespace: default}]
