# Three workers that start together or not at all. Until all three fit, the application uses no capacity.
apiVersion: kubeyarn.io/v1alpha1
kind: YarnApplication
metadata:
  name: together
spec:
  image: localhost/kubeyarn:dev
  groups:
    - name: workers
      count: 3
      gang: true
      resources: {memory: 64Mi, vcores: 1}
      command: [sh, -c, "echo rank $KUBEYARN_INDEX"]
