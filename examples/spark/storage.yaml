# On kind, every node has the same folder as /shared. Elsewhere, claim any ReadWriteMany volume under this name.
apiVersion: v1
kind: PersistentVolume
metadata: {name: kubeyarn-shared}
spec:
  capacity: {storage: 10Gi}
  accessModes: [ReadWriteMany]
  hostPath: {path: /shared, type: Directory}
  claimRef: {namespace: default, name: shared}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: shared}
spec:
  storageClassName: ""
  volumeName: kubeyarn-shared
  accessModes: [ReadWriteMany]
  resources: {requests: {storage: 10Gi}}
