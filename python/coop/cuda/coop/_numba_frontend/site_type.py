"""Lets Numba call a site. The IR reads ``site(site, *operands)``, so lowering sees which it is."""

from typing import Any

from cuda.coop._numba_frontend.constants import NotTypedYetError
from cuda.coop._numba_frontend.dialect import Dialect
from cuda.coop._numba_frontend.sites import Site, located

WAITING = "cuda.coop is waiting for types to settle"


class SiteType:
    """The type of one site."""

    bases = ("Callable", "Dummy")
    numba: Dialect

    def __init__(self, site: Site) -> None:
        self.site = site
        super().__init__(site.subject)  # type: ignore[call-arg]

    @property
    def key(self) -> Any:
        return self.site

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        self.site.misuse = None
        try:
            with located(self.site):
                return self.numba.signature(self.site.result_type(context, args[1:]), *args)
        except NotTypedYetError:
            pass  # Numba tries again in its next round.
        except (TypeError, ValueError, NotImplementedError) as misuse:
            # Types may still widen: a counter is the literal 0 until its loop has been seen.
            self.site.misuse = misuse
        raise self.numba.errors.TypingError(WAITING)

    def get_call_signatures(self) -> Any:
        return (), False

    def get_impl_key(self, sig: Any) -> Any:
        return Site
