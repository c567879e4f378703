# A master of your own. If it dies, the next attempt carries on with the containers that are running.
apiVersion: kubeyarn.io/v1alpha1
kind: YarnApplication
metadata:
  name: spread
spec:
  image: localhost/kubeyarn:dev
  maxAttempts: 2
  keepContainersAcrossAttempts: true
  master:
    resources: {memory: 256Mi, vcores: 1}
    command: [python3, /master/master.py, "3", sh, -c, "echo task $TASK; sleep 10"]
  podTemplate:
    spec:
      volumes:
        - {name: master, configMap: {name: spread-master}}
      containers:
        - name: main
          volumeMounts: [{name: master, mountPath: /master}]
