# kubectl apply -k examples/spark, once the image of the Dockerfile is on the nodes. `make demo-spark` does both.
resources: [storage.yaml, queue.yaml, account.yaml, gateway.yaml]
