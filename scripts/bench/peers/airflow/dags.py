"""The benchmark's workloads for Airflow. Each DAG file calls one of these functions."""

import time

from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import DAG, chain, task


def nothing(item=None):
    pass


def add_one(before):
    return before + 1


def define(workload: dict) -> DAG:
    count, body = workload["tasks"], workload.get("body")
    with DAG(workload["dagId"], schedule=None) as dag:
        if workload["form"] == "mapped":
            items = task(lambda: list(range(count)), task_id="list")()
            task(nothing, task_id="item").expand(item=items)
        elif body == "relay":
            last = 0
            for index in range(count):
                last = task(add_one, task_id=f"task_{index}")(last)
        elif body == "clock":
            task(lambda: time.time() * 1000, task_id="task_0")()
        else:
            tasks = [task(nothing, task_id=f"task_{index}")() for index in range(count)]
            if workload["form"] == "chain":
                chain(*tasks)
    return dag


def define_listed(workload: dict) -> DAG:
    """Only there to be listed, so its tasks needn't take a worker's time."""
    with DAG(workload["dagId"], schedule=None) as dag:
        for index in range(workload["tasks"]):
            EmptyOperator(task_id=f"task_{index}")
    return dag
