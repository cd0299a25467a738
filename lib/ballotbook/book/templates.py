"""The templates in site/templates. Whatever goes into one is escaped, and so stays text."""

from jinja2 import Environment, FileSystemLoader

_templates = Environment(loader=FileSystemLoader("site/templates"), autoescape=True)


def filled(template: str, /, **values: object) -> str:
    return _templates.get_template(template).render(**values)
