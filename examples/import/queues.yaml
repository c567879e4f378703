# What the two XML files here become.
apiVersion: kubeyarn.io/v1alpha1
kind: YarnQueue
metadata:
  name: root
spec:
  maxMasterPercent: 50
  acls: {submit: " ", administer: " platform"}
---
apiVersion: kubeyarn.io/v1alpha1
kind: YarnQueue
metadata:
  name: research
spec:
  guarantee: {percent: 25}
  maximum: {percent: 50}
  acls: {submit: "*"}
---
apiVersion: kubeyarn.io/v1alpha1
kind: YarnQueue
metadata:
  name: data-eng
spec:
  yarnName: Data_Eng
  guarantee: {percent: 75}
---
apiVersion: kubeyarn.io/v1alpha1
kind: YarnQueue
metadata:
  name: data-eng.etl
spec:
  parent: data-eng
  yarnName: etl
  guarantee: {percent: 100}
  maxParallelApplications: 10
  acls: {submit: airflow engineers}
