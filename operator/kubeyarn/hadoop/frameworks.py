"""All that kubeyarn knows of particular frameworks."""

# They would advertise a pod's host name, which need not resolve, or inherit their master's address.
ADDRESS_VARIABLES = ("SPARK_LOCAL_HOSTNAME", "SPARK_LOCAL_IP")

# What to do instead, by the beginning of the name of an auxiliary service that we lack.
WITHOUT_SERVICE = {
    "spark": (
        "set spark.shuffle.service.enabled=false, and for dynamic allocation "
        "spark.dynamicAllocation.shuffleTracking.enabled=true"
    ),
}
