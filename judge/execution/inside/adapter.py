"""Turns every form of Python solution into one exact pluggy hookimpl."""

import functools
import inspect
from collections.abc import Callable
from types import FunctionType, MethodType, ModuleType
from typing import Any

import pluggy

from judge import hookimpl

_CACHED = type(functools.cache(len))


class Unfit(Exception):
    """The solution has no function that fits the signature."""


class Adapter:
    """Registered once in the supervisor, since that is slow. Each child points it at the solution."""

    def __init__(self, function: str, arguments: list[str], aliases: list[str], optional: list[str]) -> None:
        self.function, self.names = function, [function, *aliases]
        self.required, self.arguments = arguments, arguments + optional
        if not function:
            return
        hookspec = pluggy.HookspecMarker("judge")(firstresult=True)
        manager = pluggy.PluginManager("judge")
        manager.add_hookspecs(self._module(hookspec))
        manager.register(self._module(hookimpl))
        self.hook = getattr(manager.hook, function)

    def _module(self, mark: Callable[[Any], Any]) -> ModuleType:
        """A module with one function, whose parameters are exactly the signature's."""
        module, parameters = ModuleType("adapter"), ", ".join(self.arguments)
        exact = eval(f"lambda {parameters}: _forward_({parameters})", {"_forward_": self._forward})
        setattr(module, self.function, mark(exact))
        return module

    def stand_in(self) -> ModuleType:
        module = ModuleType("stand_in")
        setattr(module, self.function, eval(f"lambda {', '.join(self.arguments)}: 0"))
        return module

    def _forward(self, *values: Any) -> tuple[Any]:
        by_position = [values[index] for index in self.positions]
        by_name = {name: values[index] for name, index in self.keywords.items()}
        return (self.target(*by_position, **by_name),)  # wrapped, since pluggy reads None as no answer

    def register(self, module: ModuleType, attribute: str) -> Callable[[dict[str, Any]], Any]:
        holder: Any = functools.reduce(getattr, attribute.split("."), module) if attribute else module
        is_function = callable(holder) and not isinstance(holder, type)
        self.target: Callable[..., Any] = _uncached(holder if is_function else self._find(holder))
        self.positions, self.keywords = _bind(self.target, self.required, self.arguments[len(self.required) :])
        return lambda arguments: self.hook(**arguments)[0]

    def _find(self, holder: Any) -> Any:
        if isinstance(holder, type):
            methods = [name.rpartition(".")[2] for name in self.names]
            method = next((name for name in methods if hasattr(holder, name)), None) or self._marked(holder)
            if method:
                return _method(holder, method)
            raise Unfit(f"class {holder.__name__} has no method called {' or '.join(dict.fromkeys(methods))}")
        if marked := self._marked(holder):
            return getattr(holder, marked)
        for name in self.names:
            found = getattr(holder, name.partition(".")[0], None)
            if "." in name and isinstance(found, type):
                return self._find(found)
            if "." not in name and callable(found):
                return found
        for value in list(getattr(holder, "__dict__", {}).values()):
            if isinstance(value, type) and (marked := self._marked(value)):
                return _method(value, marked)
        raise Unfit(f"there is no function called {self.function}")

    def _marked(self, holder: Any) -> str | None:
        """The name of the member that @hookimpl marks as this hook."""
        for name, value in list(getattr(holder, "__dict__", {}).items()):
            if isinstance(value, (FunctionType, _CACHED, staticmethod)):
                options = getattr(value, "judge_impl", None)
                if options and (options.get("specname") or name) == self.function:
                    return str(name)
        return None


def mover(bot: Any, method: str, arguments: list[str]) -> Callable[[dict[str, Any]], Any]:
    """The function that asks a bot for a move."""
    if not callable(target := getattr(bot, method, None)):
        raise Unfit(f"the bot, a {type(bot).__name__}, has no method called {method}")
    target = _uncached(target)
    positions, keywords = _bind(target, arguments, [])
    in_order, by_name = [arguments[i] for i in positions], {name: arguments[i] for name, i in keywords.items()}
    return lambda given: target(*[given[n] for n in in_order], **{name: given[n] for name, n in by_name.items()})


def _method(owner: type, name: str) -> Any:
    try:
        instance = owner()
    except TypeError as error:
        if error.__traceback__ and error.__traceback__.tb_next:
            raise  # from inside the solution's own __init__
        raise Unfit(f"{owner.__name__}() must work with no arguments") from None
    return getattr(instance, name)


def _uncached(target: Any) -> Any:
    """A cache cannot hash a list, and the outermost call in a fresh process never hits anyway."""
    if isinstance(target, MethodType) and isinstance(target.__func__, _CACHED):
        return MethodType(target.__func__.__wrapped__, target.__self__)
    return target.__wrapped__ if isinstance(target, _CACHED) else target


def _bind(target: Callable[..., Any], arguments: list[str], optional: list[str]) -> tuple[list[int], dict[str, int]]:
    """Which arguments go by position and which by name. Names that fit win; the rest go in order."""
    if isinstance(target, FunctionType) and not optional:  # the usual case, without the cost of `inspect`
        code = target.__code__
        if code.co_argcount == len(arguments) and not code.co_kwonlyargcount:
            names = code.co_varnames[: code.co_argcount]
            if all(name == wanted or name not in arguments for name, wanted in zip(names, arguments, strict=True)):
                return list(range(len(arguments))), {}
    try:
        parameters = inspect.signature(target).parameters
    except (TypeError, ValueError):
        if isinstance(target, MethodType):
            raise Unfit(_misfit(target, [], arguments)) from None
        return list(range(len(arguments))), {}
    named = [name for name, p in parameters.items() if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    spare = [index for index, name in enumerate(arguments) if name not in named]
    positions: list[int] = []
    keywords: dict[str, int] = {}
    in_order, known = True, arguments + optional
    for name, parameter in parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            keywords.update((arguments[index], index) for index in spare)
            spare = []
        elif parameter.kind is parameter.VAR_POSITIONAL:
            positions, spare = positions + spare, []
        elif name in known or (spare and parameter.kind is not parameter.KEYWORD_ONLY):
            index = known.index(name) if name in known else spare.pop(0)
            if in_order and parameter.kind is not parameter.KEYWORD_ONLY:
                positions.append(index)
            else:
                keywords[name] = index
        elif parameter.default is parameter.empty:
            raise Unfit(_misfit(target, parameters, arguments))
        else:
            in_order = False
    # As in pluggy, a function may leave out arguments if it names those that it takes.
    if spare and not (parameters and all(name in known for name in parameters)):
        raise Unfit(_misfit(target, parameters, arguments))
    return positions, keywords


def _misfit(target: Any, parameters: Any, arguments: list[str]) -> str:
    name = getattr(target, "__name__", "the function")
    if isinstance(target, MethodType):
        return f"the method {name} must take (self, {', '.join(arguments)})"
    return f"{name}({', '.join(parameters)}) cannot be called with ({', '.join(arguments)})"
