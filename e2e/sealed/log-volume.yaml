# This cluster has no provisioner, so the chart's claim gets a folder that both workers share.
apiVersion: v1
kind: PersistentVolume
metadata: {name: kubeyarn-logs}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Ti}
  storageClassName: standard
  claimRef: {namespace: kubeyarn-system, name: kubeyarn-logs}
  hostPath: {path: /shared/log-store}
