"""All that kubeyarn knows of particular frameworks."""

# These are set to the pod's IP. Without them a framework would advertise the pod's host name, which need not resolve,
# or inherit its master's address.
ADDRESS_VARIABLES = ("SPARK_LOCAL_HOSTNAME", "SPARK_LOCAL_IP")

# This is the advice for an auxiliary service that kubeyarn lacks, by the beginning of that service's name.
WITHOUT_SERVICE = {
    "spark": (
        "set spark.shuffle.service.enabled=false, and for dynamic allocation "
        "spark.dynamicAllocation.shuffleTracking.enabled=true"
    ),
}
