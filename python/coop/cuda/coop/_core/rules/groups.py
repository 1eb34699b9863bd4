"""Rules for the methods of a group."""

from cuda.coop._core.call import Call, Plan
from cuda.coop._core.dtypes import INT32, INT64
from cuda.coop._core.operands import Items


def thread_number(call: Call) -> Plan:
    return Plan(results=(Items(INT64 if call.group.kind == "grid" else INT32, scalar=True),))


def sync(call: Call) -> Plan:
    return Plan()
