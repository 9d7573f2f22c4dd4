import pytest

from core.models.providers import parse_model


@pytest.fixture(params=["openai", "ollama"])
def either(request, server):
    """The stand-in's model, through each client in turn."""
    return parse_model(f"{request.param}:test", server.url)
