"""Prints the public names of the package, and each parameter with its place."""

# mypy: allow-untyped-defs, allow-untyped-calls

import inspect

import tickwire


def names_of(path, thing):
    yield path
    if inspect.isfunction(thing):
        for position, each in enumerate(inspect.signature(thing).parameters.values()):
            place = "keyword" if each.kind is each.KEYWORD_ONLY else position
            default = "" if each.default is each.empty else f" = {each.default!r}"
            yield f"{path} {place}: {each.name}{default}"
    elif inspect.isclass(thing) and issubclass(thing, tuple):
        yield from (f"{path} {at}: {name}" for at, name in enumerate(vars(thing)["_fields"]))
        yield from (f"{path}.{name}" for name in vars(thing) if not name.startswith("_"))
    elif inspect.isclass(thing) and not issubclass(thing, Exception):
        # A mirror is made by a function, and not by its class.
        if not issubclass(thing, tickwire.Mirror):
            yield from names_of(f"{path}.__init__", vars(thing)["__init__"])
        for name, member in inspect.getmembers(thing):
            if not name.startswith("_"):
                yield from names_of(f"{path}.{name}", member)


for public in tickwire.__all__:
    print(*names_of(public, getattr(tickwire, public)), sep="\n")
