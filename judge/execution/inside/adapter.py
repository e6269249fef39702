"""Turns every form of Python solution into one exact pluggy hookimpl."""

import functools
import inspect
from collections.abc import Callable, Iterable, Mapping
from types import FunctionType, MethodType, ModuleType
from typing import Any

import pluggy

from judge import hookimpl

_CACHED_FUNCTION = type(functools.cache(len))


class Unfit(Exception):
    """The solution has no function that fits the signature."""


class Adapter:
    """It is registered once in the supervisor, since that is slow. Each child points it at the solution."""

    def __init__(self, function: str, arguments: list[str], aliases: list[str], optional: list[str]) -> None:
        self.function = function
        self.accepted_names = [function, *aliases]
        self.required = arguments
        self.optional = optional
        self.arguments = arguments + optional
        if not function:
            return
        hookspec = pluggy.HookspecMarker("judge")(firstresult=True)
        manager = pluggy.PluginManager("judge")
        manager.add_hookspecs(self._forwarding_module(hookspec))
        manager.register(self._forwarding_module(hookimpl))
        self.hook = getattr(manager.hook, function)

    def _forwarding_module(self, marker: Callable[[Any], Any]) -> ModuleType:
        """A module with one function, whose parameters are exactly the signature's."""
        parameters = ", ".join(self.arguments)
        function = eval(f"lambda {parameters}: _forward_({parameters})", {"_forward_": self._forward})
        module = ModuleType("adapter")
        setattr(module, self.function, marker(function))
        return module

    def stand_in(self) -> ModuleType:
        """A solution that does nothing, to rehearse with."""
        module = ModuleType("stand_in")
        setattr(module, self.function, eval(f"lambda {', '.join(self.arguments)}: 0"))
        return module

    def _forward(self, *values: Any) -> tuple[Any]:
        by_position = [values[index] for index in self.positions]
        by_name = {name: values[index] for name, index in self.keywords.items()}
        return (self.target(*by_position, **by_name),)  # wrapped, since pluggy reads None as no answer

    def register(self, module: ModuleType, attribute: str) -> Callable[[dict[str, Any]], Any]:
        """Point the hook at the solution in a module, or at its dotted `attribute`. Returns what calls it."""
        holder: Any = module
        if attribute:
            for name in attribute.split("."):
                holder = getattr(holder, name)
        is_function = callable(holder) and (not isinstance(holder, type) or holder.__name__ == self.function)
        function = holder if is_function else self._find_function(holder)
        self.target: Callable[..., Any] = _uncached(function)
        self.positions, self.keywords = _bind(self.target, self.required, self.optional)
        return lambda arguments: self.hook(**arguments)[0]

    def _find_function(self, holder: Any) -> Any:
        if isinstance(holder, type):
            return self._find_method(holder)
        if marked := self._marked_name(holder):
            return getattr(holder, marked)
        for name in self.accepted_names:
            member = getattr(holder, name.partition(".")[0], None)
            if "." in name and isinstance(member, type):
                return self._find_method(member)
            if "." not in name and callable(member):
                return member
        for member in list(getattr(holder, "__dict__", {}).values()):
            if isinstance(member, type) and (marked := self._marked_name(member)):
                return _method_of_new_instance(member, marked)
        raise Unfit(f"there is no function called {self.function}")

    def _find_method(self, owner: type) -> Any:
        method_names = [name.rpartition(".")[2] for name in self.accepted_names]
        for name in method_names:
            if hasattr(owner, name):
                return _method_of_new_instance(owner, name)
        if marked := self._marked_name(owner):
            return _method_of_new_instance(owner, marked)
        raise Unfit(f"class {owner.__name__} has no method called {' or '.join(dict.fromkeys(method_names))}")

    def _marked_name(self, holder: Any) -> str | None:
        """The name of the member that @hookimpl marks as this hook."""
        for name, member in list(getattr(holder, "__dict__", {}).items()):
            if isinstance(member, (FunctionType, _CACHED_FUNCTION, staticmethod)):
                options = getattr(member, "judge_impl", None)
                if options and (options.get("specname") or name) == self.function:
                    return str(name)
        return None


def move_function(bot: Any, method: str, arguments: list[str]) -> Callable[[dict[str, Any]], Any]:
    """The function that asks a bot for a move."""
    target = getattr(bot, method, None)
    if not callable(target):
        raise Unfit(f"the bot, a {type(bot).__name__}, has no method called {method}")
    target = _uncached(target)
    positions, keywords = _bind(target, arguments, [])
    positional_arguments = [arguments[index] for index in positions]
    keyword_arguments = {parameter: arguments[index] for parameter, index in keywords.items()}

    def move(values: dict[str, Any]) -> Any:
        by_position = [values[argument] for argument in positional_arguments]
        by_name = {parameter: values[argument] for parameter, argument in keyword_arguments.items()}
        return target(*by_position, **by_name)

    return move


def _method_of_new_instance(owner: type, name: str) -> Any:
    try:
        instance = owner()
    except TypeError as error:
        if error.__traceback__ and error.__traceback__.tb_next:
            raise  # from inside the solution's own __init__
        raise Unfit(f"{owner.__name__}() must work with no arguments") from None
    return getattr(instance, name)


def _uncached(target: Any) -> Any:
    """A cache cannot hash a list, and the outermost call in a fresh process never hits anyway."""
    if isinstance(target, MethodType) and isinstance(target.__func__, _CACHED_FUNCTION):
        return MethodType(target.__func__.__wrapped__, target.__self__)
    return target.__wrapped__ if isinstance(target, _CACHED_FUNCTION) else target


def _bind(target: Callable[..., Any], required: list[str], optional: list[str]) -> tuple[list[int], dict[str, int]]:
    """The indexes of the arguments that go by position, and of those that go by each parameter's name."""
    # The usual case does without the cost of `inspect`.
    if isinstance(target, FunctionType) and not optional:
        code = target.__code__
        if code.co_argcount == len(required) and not code.co_kwonlyargcount:
            names = code.co_varnames[: code.co_argcount]
            if all(name == argument or name not in required for name, argument in zip(names, required, strict=True)):
                return list(range(len(required))), {}
    try:
        parameters = inspect.signature(target).parameters
    except (TypeError, ValueError):
        if isinstance(target, MethodType):
            raise _misfit(target, [], required) from None
        return list(range(len(required))), {}
    return _bind_parameters(target, parameters, required, required + optional)


def _bind_parameters(
    target: Any, parameters: Mapping[str, inspect.Parameter], required: list[str], arguments: list[str]
) -> tuple[list[int], dict[str, int]]:
    """A parameter with an argument's name gets that argument. The other arguments go in order."""
    variadic_kinds = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
    plain_names = [name for name, parameter in parameters.items() if parameter.kind not in variadic_kinds]
    unplaced = [index for index, name in enumerate(required) if name not in plain_names]
    positions: list[int] = []
    keywords: dict[str, int] = {}
    has_skipped_one = False
    for name, parameter in parameters.items():
        is_keyword_only = parameter.kind is parameter.KEYWORD_ONLY
        if parameter.kind is parameter.VAR_KEYWORD:
            keywords.update((required[index], index) for index in unplaced)
            unplaced = []
        elif parameter.kind is parameter.VAR_POSITIONAL:
            positions += unplaced
            unplaced = []
        elif name in arguments or (unplaced and not is_keyword_only):
            index = arguments.index(name) if name in arguments else unplaced.pop(0)
            if has_skipped_one or is_keyword_only:
                keywords[name] = index
            else:
                positions.append(index)
        elif parameter.default is parameter.empty:
            raise _misfit(target, parameters, required)
        else:
            has_skipped_one = True
    # As in pluggy, a function may leave out arguments if it names those that it takes.
    if unplaced and not (parameters and all(name in arguments for name in parameters)):
        raise _misfit(target, parameters, required)
    return positions, keywords


def _misfit(target: Any, parameters: Iterable[str], arguments: list[str]) -> Unfit:
    name = getattr(target, "__name__", "the function")
    if isinstance(target, MethodType):
        return Unfit(f"the method {name} must take (self, {', '.join(arguments)})")
    return Unfit(f"{name}({', '.join(parameters)}) cannot be called with ({', '.join(arguments)})")
