# An init container fetches the input, and a sidecar serves it to `main`. The queue is charged for the sidecar too.
apiVersion: kubeyarn.io/v1alpha1
kind: YarnApplication
metadata:
  name: templated
spec:
  image: localhost/kubeyarn:dev
  podTemplate:
    spec:
      volumes:
        - {name: input, emptyDir: {}}
      initContainers:
        - name: fetch
          command: [sh, -c, "echo one two three >/input/words"]
          volumeMounts: [{name: input, mountPath: /input}]
        - name: server
          restartPolicy: Always
          command: [python3, -m, http.server, "8000", --directory, /input]
          startupProbe: {tcpSocket: {port: 8000}, periodSeconds: 1, failureThreshold: 60}
          resources: {limits: {memory: 64Mi}}
          volumeMounts: [{name: input, mountPath: /input}]
  groups:
    - name: count
      resources: {memory: 64Mi, vcores: 1}
      command:
        - python3
        - -c
        - |
          from urllib.request import urlopen
          print(len(urlopen("http://127.0.0.1:8000/words").read().split()), "words")
