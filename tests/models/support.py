import pytest

from core.models.model import Prompt
from core.models.provider import Listener, Remedy, RequestError
from core.models.providers import provider_for

QUESTION = Prompt("Be brief.", "Do cats like dogs?", 1)


def ask(model, prompt=QUESTION, **listening):
    """One question, sent again only while the provider is finding a style that its server takes."""
    provider = provider_for(model)
    for _ in range(20):
        try:
            return provider.ask(prompt, Listener(**listening))
        except RequestError as error:
            if error.remedy is not Remedy.RESEND:
                raise
    pytest.fail("it never settled on a style")


def error_of(model, **listening):
    with pytest.raises(RequestError) as raised:
        ask(model, **listening)
    return raised.value
