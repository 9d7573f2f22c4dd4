def made_up_reply(message, figures, lines=None):
    """To a list for a chatbot: its own lines, each with a figure."""
    asked = message.splitlines()[2:]
    return "\n".join([f"{line} = {figure:g}" for line, figure in zip(asked, figures, strict=True)][:lines])
