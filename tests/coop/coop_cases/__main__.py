"""Runs every nth case on whatever numba.cuda is, and prints the outcomes as JSON."""

import json
import sys
import traceback

from coop_cases import load

dsl, cases = load("numba_cuda")
outcomes = {}
for case in cases:
    if case.index % int(sys.argv[1]) == 0 and case.simulated:
        try:
            case.run(dsl.launch)
            outcomes[case.name] = "passed"
        except Exception:
            outcomes[case.name] = traceback.format_exc()
print(json.dumps(outcomes))
