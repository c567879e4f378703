"""The names that the web port and the command line agree on, to talk through the API server's proxy for Services."""

# The token goes in the header that Hadoop uses, since the API server keeps Authorization for itself.
TOKEN = "Hadoop-YARN-RM-Delegation-Token"
COOKIE = "kubeyarn"
HOST = "Kubeyarn-Host"
# The API server rewrites links and redirects that it recognises. So the answer to a request with the HOST header has
# these headers under other names.
WRAPPED = {"Content-Type": "Kubeyarn-Content-Type", "Location": "Kubeyarn-Location"}
