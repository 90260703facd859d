"""Makes the compiler name the right line of the YAML for every lambda."""

from esphome.core import Lambda
from esphome.cpp_generator import LambdaExpression

from .plan import mappings_in


def mend_lambda_lines(config):
    # ESPHome inlines a lambda that starts with `return`, and leaves out its line.
    content = LambdaExpression.content.fget
    LambdaExpression.content = property(lambda self: f"/**/ {content(self)}")

    # It takes an unquoted one-line lambda for a block, whose code starts a line further down.
    for mapping in mappings_in(config):
        for value in mapping.values():
            for each in value if isinstance(value, list) else [value]:
                place = getattr(each, "esp_range", None) if isinstance(each, Lambda) else None
                if place and place.start_mark.line == place.end_mark.line:
                    each._content_offset = 0
