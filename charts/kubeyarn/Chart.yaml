apiVersion: v2
name: kubeyarn
description: YARN's applications, containers and queues as a Kubernetes operator
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.33.0-0"
keywords: [yarn, hadoop, batch, operator]
