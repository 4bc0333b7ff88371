"""Vega and Vega-Lite, through vl-convert."""

import json
import re

from render.engines.base import Engine, SourceError
from render.engines.versions import package_version


class Vega(Engine):
    def version(self) -> str | None:
        return package_version("vl-convert-python")

    def svg(self, source: str, type: str, theme: str | None) -> str:
        import vl_convert

        try:
            chart = json.loads(source)
        except json.JSONDecodeError as error:
            raise SourceError(error.msg, error.lineno) from None
        convert = vl_convert.vega_to_svg if type == "vega" else vl_convert.vegalite_to_svg
        try:
            return convert(chart, allowed_base_urls=[])
        except ValueError as error:
            said = re.search(r"Error: (.+)", str(error))
            raise SourceError(said[1] if said else str(error)) from None
