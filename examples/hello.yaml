# Three containers, with the operator as their master.
apiVersion: kubeyarn.io/v1alpha1
kind: YarnApplication
metadata:
  name: hello
spec:
  image: localhost/kubeyarn:dev
  groups:
    - name: work
      count: 3
      resources: {memory: 64Mi, vcores: 1}
      command: [sh, -c, "echo hello from $CONTAINER_ID; sleep 3"]
