"""The NodeManager of one pod. It keeps its imports few, because every Hadoop container pays for them."""
