"""Registers cuda.coop's types with the language."""

from typing import Any

from numba_cuda_mlir import extending, models
from numba_cuda_mlir._mlir.dialects import llvm
from numba_cuda_mlir.lowering_utilities import i64_of
from numba_cuda_mlir.numba_cuda import types
from numba_cuda_mlir.numba_cuda.typing.templates import AttributeTemplate

from cuda.coop._numba_frontend.payload_type import ItemsType, PayloadType
from cuda.coop._numba_frontend.site_type import SiteType
from cuda.coop._numba_frontend.sites import Site
from cuda.coop._numba_mlir.dialect import NUMBA
from cuda.coop._numba_mlir.emitter import payload_memref, stored_type

_PAYLOAD = NUMBA.derive(PayloadType)


def register() -> None:
    """Add the types, their models and their operations."""
    extending.typeof_impl.register(Site)(lambda site, context: NUMBA.derive(SiteType)(site))
    extending.register_model(NUMBA.derive(SiteType))(models.OpaqueModel)
    extending.register_model(NUMBA.derive(ItemsType))(_ItemsModel)
    extending.register_model(_PAYLOAD)(_PayloadModel)
    extending.typing_registry.register_attr(_Attributes)
    extending.lowering_registry.lower_getattr(_PAYLOAD, "items_per_thread")(_count)
    extending.refresh_registries(include_uninitialized_cuda=False)


class _PayloadModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: PayloadType) -> None:
        super().__init__(manager, kind, payload_memref(kind))


class _ItemsModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: ItemsType) -> None:
        items = llvm.ArrayType.get(stored_type(kind.payload.dtype), kind.payload.count)
        super().__init__(manager, kind, items)


class _Attributes(AttributeTemplate):  # type: ignore[misc]
    key = _PAYLOAD

    def resolve_items_per_thread(self, payload: PayloadType) -> Any:
        return types.int64


def _count(context: Any, lower: Any, target: Any, payload: Any) -> None:
    lower.store_var(target, i64_of(lower.get_numba_type(payload).count))
