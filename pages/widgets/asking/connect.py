from .chosen_model import ModelChoice


def open_if_chosen(choice: ModelChoice) -> None:
    pass
