"""Compile the code that is written in place: ``@code``, fences and ``code-block``.

Reading      marks, placing: a block's instructions, and the line where each of its lines stands.
Planning     tasks: what to do with each block, and with which hidden lines.
Completing   words, ellipses, items, completion: from a fragment to a translation unit.
Compiling    compilers, languages, units, diagnostics, batches, compiling.
Mixing       preprocessed, usings, unlisted, references, lending: what a neighbour's headers change.
Keeping      dependencies, store, results: they last until a block or the code below it changes.
``checking`` goes through these in turn, and ``programs`` makes examples of the blocks that run.
"""
