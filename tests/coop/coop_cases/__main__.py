"""Runs every nth case on whatever numba.cuda is, and prints the outcomes as JSON."""

import json
import sys
import traceback

from coop_cases import CASES
from coop_cases.harness import launch_on_stream

outcomes = {}
for case in CASES:
    if case.index % int(sys.argv[1]) == 0 and case.simulated:
        try:
            case.run(launch_on_stream)
            outcomes[case.name] = "passed"
        except Exception:
            outcomes[case.name] = traceback.format_exc()
print(json.dumps(outcomes))
