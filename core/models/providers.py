"""The providers by name, and reading a model as users write it: `ollama:llama3.2:3b`."""

from ..errors import IntergroupError
from .builtin.provider import Builtin
from .model import Model, Thinking
from .provider import Provider
from .servers.ollama_server import Ollama
from .servers.openai_api import OpenAICompatible

PROVIDERS: dict[str, type[Provider]] = {"builtin": Builtin, "ollama": Ollama, "openai": OpenAICompatible}


def provider_for(model: Model) -> Provider:
    return PROVIDERS[model.provider](model)


def provider_type(model: Model) -> type[Provider]:
    """A recording, or a run file from elsewhere, may name a provider that is not here."""
    return PROVIDERS.get(model.provider, Provider)


def takes_address(spec: str) -> bool:
    provider = PROVIDERS.get(spec.partition(":")[0].strip())
    return bool(provider and provider.address_field)


def spellings() -> str:
    """Return every way to write a model, for help and errors."""
    live = (f"{name}:{'|'.join(provider.example_names)}" for name, provider in PROVIDERS.items())
    return f"{', '.join(live)} or recorded:NAME"


def ready_models() -> list[Model]:
    return [parse_model(f"{name}:{ready}") for name, provider in PROVIDERS.items() for ready in provider.ready_names]


def parse_model(
    spec: str,
    address: str = "",
    system_prompt: str | None = None,
    temperature: float | None = None,
    max_tokens: int | None = None,
    thinking: Thinking | None = None,
    system_role: bool = True,
) -> Model:
    """Spell out the address and defaults, so that equal models share their cached answers."""
    name_of_provider, _, name = (part.strip() for part in spec.partition(":"))
    if name_of_provider not in PROVIDERS or not name:
        raise IntergroupError(f'"{spec}" is not a model. Write {spellings()}.')
    provider = PROVIDERS[name_of_provider]
    model = Model(
        name_of_provider,
        provider.resolve_name(name),
        provider.resolve_address(address.strip()),
        system_prompt,
        None if temperature is None else float(temperature),
        provider.default_max_tokens if max_tokens is None else max_tokens,
        thinking,
        system_role,
    )
    provider(model)  # lets it refuse a name that it doesn't have
    return model
