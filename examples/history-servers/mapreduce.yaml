# Hadoop's JobHistoryServer, with the ConfigMap that holds your site files.
apiVersion: apps/v1
kind: Deployment
metadata: {name: mapreduce-history}
spec:
  replicas: 1
  strategy: {type: Recreate} # Two servers would move the same files.
  selector: {matchLabels: {app: mapreduce-history}}
  template:
    metadata: {labels: {app: mapreduce-history}}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      containers:
        - name: main
          image: YOUR-HADOOP-IMAGE
          command: [mapred, historyserver]
          args:
            - -Dmapreduce.jobhistory.bind-host=$(POD_IP)
            - -Dmapreduce.jobhistory.webapp.address=$(POD_IP):19888
            - -Dmapreduce.jobhistory.admin.address=127.0.0.1:10033
          env:
            - {name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
            - {name: HADOOP_CONF_DIR, value: /etc/hadoop/conf}
            - {name: HADOOP_USER_NAME, value: mapred} # It must be able to read every user's history files.
          readinessProbe: {tcpSocket: {port: 10020}, periodSeconds: 2}
          resources: {requests: {memory: 1Gi}}
          volumeMounts: [{name: conf, mountPath: /etc/hadoop/conf}]
      volumes: [{name: conf, configMap: {name: hadoop}}]
---
apiVersion: v1
kind: Service
metadata: {name: mapreduce-history}
spec:
  selector: {app: mapreduce-history}
  ports: [{name: rpc, port: 10020}, {name: web, port: 19888}]
