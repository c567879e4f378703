"""What the web port and `kubeyarn` agree on, to talk through the API server's proxy for Services."""

# As on Hadoop. The API server keeps Authorization for itself.
TOKEN = "Hadoop-YARN-RM-Delegation-Token"
COOKIE = "kubeyarn"
HOST = "Kubeyarn-Host"
# The API server rewrites links and redirects that it recognises. A request with HOST gets these under other names.
WRAPPED = {"Content-Type": "Kubeyarn-Content-Type", "Location": "Kubeyarn-Location"}
