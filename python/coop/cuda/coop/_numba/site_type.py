"""Lets Numba call a site. The IR reads ``site(site, *operands)``, so lowering sees which it is."""

from typing import Any

from numba.cuda import types
from numba.cuda.core import errors
from numba.cuda.extending import core_models, register_model, typeof_impl
from numba.cuda.typing import signature

from cuda.coop._numba.constants import NotTypedYetError
from cuda.coop._numba.sites import Site, located

WAITING = "cuda.coop is waiting for types to settle"


class SiteType(types.Callable, types.Dummy):  # type: ignore[misc]
    """The type of one site."""

    def __init__(self, site: Site) -> None:
        self.site = site
        super().__init__(site.subject)

    @property
    def key(self) -> Any:
        return self.site

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        self.site.misuse = None
        try:
            with located(self.site):
                return signature(self.site.result_type(context, args[1:]), *args)
        except NotTypedYetError:
            raise errors.TypingError(WAITING) from None  # Numba tries again in its next round.
        except (TypeError, ValueError, NotImplementedError) as misuse:
            # Types may still widen: a counter is the literal 0 until its loop has been seen.
            self.site.misuse = misuse
            raise errors.TypingError(WAITING) from None

    def get_call_signatures(self) -> Any:
        return (), False

    def get_impl_key(self, sig: Any) -> Any:
        return Site


register_model(SiteType)(core_models.OpaqueModel)
typeof_impl.register(Site)(lambda site, context: SiteType(site))
