"""The kinds of items, by NumPy's letters, and which of them each operation is defined for."""

ANY = "biufcV"
NUMBERS = "biufc"
ARITHMETIC = "iufc"  # A sum of booleans might be meant as a count or as "any".
ORDERED = "biuf"
BITS = "biu"
INTEGERS = "iu"

OF_OPERATOR = {
    **dict.fromkeys(("sum", "minus", "multiplies"), ARITHMETIC),
    **dict.fromkeys(("min", "max", "less", "greater"), ORDERED),
    **dict.fromkeys(("bit_and", "bit_or", "bit_xor"), BITS),
    "not_equal": NUMBERS,
}

# The columns and the rows of the docs' table.
TITLES = {"i": "Integers", "f": "Floats", "b": "`bool`", "c": "Complex", "V": "Tuples and records"}
USES = {
    "Loads, stores, exchanges, shuffles, runs, and the values of pairs": ANY,
    "Python functions as operators": ANY,
    **{
        ", ".join(f'`"{name}"`' for name in OF_OPERATOR if OF_OPERATOR[name] == kinds): kinds
        for kinds in OF_OPERATOR.values()
    },
    "Keys of radix sorts, ranks and top-k": ORDERED,
    "Samples of a histogram, ranks of a scatter, and lengths of runs": INTEGERS,
}
