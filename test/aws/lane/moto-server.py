"""moto on a free loopback port. It prints the port, and then each state that an execution enters.

It ends when its standard input does, so it can't be orphaned.
"""

import copy
import functools
import logging
import os
import sys
import threading
import time
import types

import boto3
import jsonpath_ng
import jsonpath_ng.ext
from botocore.config import Config
from moto.core.config import default_user_config
from moto.dynamodb.exceptions import MockValidationException
from moto.dynamodb.models.table import Table
from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app
from moto.stepfunctions.models import StateMachine
from moto.stepfunctions.parser.api import ExecutionStatus
from moto.stepfunctions.parser.asl.utils import boto_client
from werkzeug.serving import make_server

ENDPOINT = sys.argv[1]
creating_client = threading.Lock()


@functools.cache
def client_of(role_name, region, service):
    with creating_client:
        return boto3.client(
            service,
            region_name=region,
            endpoint_url=ENDPOINT,
            aws_access_key_id=role_name,
            aws_secret_access_key="testing",
            config=Config(
                parameter_validation=False,
                retries={"total_max_attempts": 1},
                read_timeout=None,
                max_pool_connections=100,
            ),
        )


def client_for_task(region, service, state_credentials):
    """A state machine calls the lane's endpoint under its own role, as a function does."""
    return client_of(state_credentials.role_arn.rpartition("/")[2], region, service)


path_parser = jsonpath_ng.ext.parser.ExtendedJsonPathParser()
parsing_path = threading.Lock()


@functools.cache
def parse_path(path):
    """The library would build a parser for each path, which takes most of a task's time."""
    with parsing_path:
        return path_parser.parse(path)


# The interpreter imports these by name, so they are replaced before it is loaded.
boto_client.boto_client_for = client_for_task
jsonpath_ng.parse = functools.cache(jsonpath_ng.parse)
jsonpath_ng.ext.parse = parse_path
# StartExecution deep-copies the machine, and fails on the locks of its earlier executions.
StateMachine.__deepcopy__ = lambda machine, _memo: copy.copy(machine)

put_item = Table.put_item


def put_checked_item(table, item, *rest, **options):
    """DynamoDB refuses an index's key of the wrong type. moto would store it."""
    for key in table.attr:
        name, kind = key["AttributeName"], key["AttributeType"]
        if name in item and kind not in item[name]:
            raise MockValidationException(f"Type mismatch for the key {name}, which must be {kind}")
    return put_item(table, item, *rest, **options)


Table.put_item = put_checked_item

# Only now, since this brings in the interpreter.
from moto.stepfunctions.parser.backend.execution import Execution  # noqa: E402
from moto.stepfunctions.parser.asl.component.common.retry import retrier_decl  # noqa: E402
from moto.stepfunctions.parser.asl.component.state.state import CommonStateField  # noqa: E402

# A task's retries would otherwise take a minute to run out.
retrier_decl.time = types.SimpleNamespace(sleep=lambda seconds: time.sleep(seconds / 50))

evaluate_state = CommonStateField._eval_body


def announce_state(state, env):
    machine = env.states.context_object.context_object_data["StateMachine"]["Name"]
    # One write, since executions run on threads of their own.
    os.write(1, f"{machine} {state.name}\n".encode())
    evaluate_state(state, env)


CommonStateField._eval_body = announce_state


def stop_at_once(execution, stop_date, error, cause):
    """On AWS a stopped execution has ended, though its task's function runs on. moto would wait for the function."""
    if execution.exec_status == ExecutionStatus.RUNNING:
        execution.exec_worker.stop(stop_date=stop_date, error=error, cause=cause)
        execution.exec_status, execution.stop_date = ExecutionStatus.ABORTED, stop_date


Execution.stop = stop_at_once

default_user_config["stepfunctions"] = {"execute_state_machine": True}
logging.getLogger("werkzeug").setLevel(logging.ERROR)

# One request at a time: moto has no locks, so its conditional writes would race.
server = make_server("127.0.0.1", 0, DomainDispatcherApplication(create_backend_app), threaded=False)
threading.Thread(target=server.serve_forever, daemon=True).start()
print(server.port, flush=True)
sys.stdin.read()
os._exit(0)
