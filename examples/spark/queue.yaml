# spark-submit cannot name an image or a volume, so its queue does.
apiVersion: kubeyarn.io/v1alpha1
kind: YarnQueue
metadata: {name: spark}
spec:
  image: localhost/kubeyarn-spark:dev
  maxMasterPercent: 50
  submissions:
    namespace: default
    podTemplate:
      spec:
        containers: [{name: main, volumeMounts: [{name: shared, mountPath: /shared}]}]
        volumes: [{name: shared, persistentVolumeClaim: {claimName: shared}}]
