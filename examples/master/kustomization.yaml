# kubectl apply -k examples/master
resources: [application.yaml]
configMapGenerator:
  - name: spread-master
    files: [master.py]
    options: {disableNameSuffixHash: true}
