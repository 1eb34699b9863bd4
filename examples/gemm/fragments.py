"""The two warp-wide instructions that a tensor core needs, as Numba intrinsics."""

from llvmlite import ir
from numba import float32, int32, types, uint32
from numba.cuda import cgutils
from numba.cuda.extending import intrinsic

from vectors import vector_pointer

SHARED = 3  # The number of the address space.
# By the type of the sums: the instruction's shape and types, and the sums' kind of register.
INSTRUCTIONS = {
    float32: ("m16n8k16.row.col.f32.f16.f16.f32", "f"),
    int32: ("m16n8k32.row.col.s32.s8.s8.s32", "r"),
}


def four_results(context, builder, signature, ptx, constraints, operands):
    results = ir.LiteralStructType([context.get_value_type(signature.return_type.dtype)] * 4)
    function = ir.FunctionType(results, [operand.type for operand in operands])
    values = builder.asm(function, ptx, ",".join(constraints), operands, side_effect=True)
    return context.make_tuple(builder, signature.return_type, cgutils.unpack_tuple(builder, values))


@intrinsic
def load_fragments(typing_context, tile, row, column):
    """Load four blocks of 8 rows by 4 words from shared memory. Each lane names one of the rows.

    Of each block, lane `n` receives word `n % 4` of row `n // 4`.
    """

    def generate(context, builder, signature, arguments):
        pointer = vector_pointer(context, builder, signature, arguments)
        pointer = builder.addrspacecast(pointer, pointer.type.pointee.as_pointer(SHARED))
        address = builder.ptrtoint(pointer, cgutils.int32_t)
        ptx = "ldmatrix.sync.aligned.m8n8.x4.shared.b16 {$0, $1, $2, $3}, [$4];"
        constraints = ["=r"] * 4 + ["r", "~{memory}"]
        return four_results(context, builder, signature, ptx, constraints, [address])

    return types.UniTuple(uint32, 4)(tile, row, column), generate


@intrinsic
def mma(typing_context, a, b, sums):
    """Add the product of 16 rows of A and 8 columns of B, each 8 words long, to 16 x 8 sums."""
    kind, register = INSTRUCTIONS[sums.dtype]

    def generate(context, builder, signature, arguments):
        registers = "{$0, $1, $2, $3}, {$4, $5, $6, $7}, {$8, $9}, {$10, $11, $12, $13}"
        ptx = f"mma.sync.aligned.{kind} {registers};"
        constraints = [f"={register}"] * 4 + ["r"] * 6 + [register] * 4
        operands = [item for group in arguments for item in cgutils.unpack_tuple(builder, group)]
        return four_results(context, builder, signature, ptx, constraints, operands)

    return sums(a, b, sums), generate
