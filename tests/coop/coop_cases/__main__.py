"""Runs every nth case in Numba's simulator, and prints the outcomes as JSON."""

import json
import sys
import traceback

from doxproof.runner.probe.startup.doxproof_simulator import pause_between_polls
from numba.cuda.simulator import kernel

from coop_cases import load

pause_between_polls(kernel)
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
