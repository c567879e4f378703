"""A black-box suite that checks YARN's rules, by their ids, on both kubeyarn and a real Hadoop.

rules/ has a function for each rule, and suite.py runs them from where the nodes can be reached. driver.py starts that
process and takes the administrator's actions for it. hadoop.py and kind.py provide the two clusters.
"""
