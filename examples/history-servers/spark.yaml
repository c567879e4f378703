# Spark's history server, with the image and the volume of examples/spark. Jobs write their events to that volume.
apiVersion: apps/v1
kind: Deployment
metadata: {name: spark-history}
spec:
  replicas: 1
  selector: {matchLabels: {app: spark-history}}
  template:
    metadata: {labels: {app: spark-history}}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      containers:
        - name: main
          image: localhost/kubeyarn-spark:dev
          command:
            - sh
            - -c
            - mkdir -p /shared/spark-events && exec spark-class org.apache.spark.deploy.history.HistoryServer
          env:
            - {name: SPARK_LOCAL_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
            - name: SPARK_HISTORY_OPTS
              value: -Dspark.history.fs.logDirectory=file:///shared/spark-events -Dspark.history.fs.cleaner.enabled=true
          readinessProbe: {tcpSocket: {port: 18080}, periodSeconds: 2}
          resources: {requests: {memory: 1Gi}}
          volumeMounts: [{name: shared, mountPath: /shared}]
      volumes: [{name: shared, persistentVolumeClaim: {claimName: shared}}]
---
apiVersion: v1
kind: Service
metadata: {name: spark-history}
spec:
  selector: {app: spark-history}
  ports: [{name: web, port: 18080}]
